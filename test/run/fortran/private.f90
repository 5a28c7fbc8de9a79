! A region works on its own copies of private and firstprivate variables.
! RUN: %compile-fortran && %t
program private_copies
  implicit none
  integer :: i, scratch, offset, table(3), results(200)

  call expect_device()
  scratch = -1
  offset = 10
  table = [1, 2, 3]
  !$omp target private(scratch) firstprivate(offset, table) map(from: results)
  scratch = offset + table(3)
  offset = 0
  table(3) = 0
  results(1) = scratch
  !$omp end target
  call expect(results(1) == 13, 'the first values reach the region')

  !$omp target teams distribute parallel do private(scratch) firstprivate(offset, table)
  do i = 1, 200
    scratch = i * table(2)
    results(i) = scratch + offset
  end do
  call expect(all(results == [(2 * i + 10, i = 1, 200)]), 'and each thread of a league')
  call expect(scratch == -1 .and. offset == 10 .and. all(table == [1, 2, 3]), 'the originals stay')
contains
  include 'expect.inc'
end program
