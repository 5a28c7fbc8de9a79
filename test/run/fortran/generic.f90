! The threads of a region share the variables of the sequential part around it, which runs once.
! RUN: %compile-fortran && %t
module orphans
contains
  subroutine reverse(a)
    !$omp declare target
    integer :: a(64), copy(64), i
    !$omp parallel do
    do i = 1, 64
      copy(i) = a(i)
    end do
    !$omp parallel do
    do i = 1, 64
      a(i) = copy(65 - i)
    end do
  end subroutine
end module

program generic
  use omp_lib
  use orphans
  implicit none
  integer, parameter :: rows = 64, columns = 5
  integer :: i, j, n, base, total, threads(rows), scratch(rows), a(rows, columns), sums(columns)

  call expect_device()

  ! A call of omp_set_num_threads keeps a kernel from being made SPMD.
  base = 7
  !$omp target private(scratch) firstprivate(base)
  call omp_set_num_threads(20)
  base = base + 1
  !$omp parallel do
  do i = 1, rows
    scratch(i) = base * i
    threads(i) = omp_get_num_threads()
  end do
  !$omp parallel do
  do i = 1, rows
    a(i, 1) = scratch(rows + 1 - i)
  end do
  !$omp end target
  call expect(all(threads == 20), 'workers run a generic region')
  call expect(all(a(:, 1) == [(8 * i, i = rows, 1, -1)]), 'they share private variables')

  sums = 0
  !$omp target teams distribute num_teams(2) private(total)
  do j = 1, columns
    total = j
    !$omp parallel do num_threads(9)
    do i = 1, rows
      !$omp atomic
      total = total + omp_get_num_threads()
    end do
    sums(j) = sums(j) + total
  end do
  call expect(all(sums == [(j + 9 * rows, j = 1, columns)]), 'a loop around one region')

  total = 0
  !$omp target teams distribute private(n) reduction(+ : total)
  do j = 1, columns
    n = 0
    !$omp parallel do reduction(+ : n)
    do i = 1, rows
      n = n + i
    end do
    total = total + n
  end do
  call expect(total == columns * rows * (rows + 1) / 2, 'reductions on two levels')

  !$omp target teams distribute
  do j = 1, columns
    !$omp parallel do num_threads(3)
    do i = 1, rows
      !$omp parallel
      a(i, j) = 100 * omp_get_level() + 10 * omp_get_num_threads()
      !$omp end parallel
      a(i, j) = a(i, j) + omp_get_num_threads()
    end do
  end do
  call expect(all(a == 213), 'nested regions')

  !$omp target teams distribute parallel do
  do i = 1, rows
    !$omp parallel
    threads(i) = 10 * omp_get_level() + omp_get_num_threads()
    !$omp end parallel
  end do
  call expect(all(threads == 21), 'a region in a combined construct')

  n = rows
  !$omp target teams distribute num_teams(2)
  do j = 1, columns
    block
      integer :: automatic(n)
      !$omp parallel do
      do i = 1, n
        automatic(i) = i * j
      end do
      sums(j) = automatic(2) + automatic(n)
    end block
  end do
  call expect(all(sums == [((2 + rows) * j, j = 1, columns)]), 'an automatic array')

  a(:, 1) = [(i, i = 1, rows)]
  !$omp target
  call reverse(a(:, 1))
  !$omp end target
  call expect(all(a(:, 1) == [(i, i = rows, 1, -1)]), 'regions in a procedure')
contains
  include 'expect.inc'
end program
