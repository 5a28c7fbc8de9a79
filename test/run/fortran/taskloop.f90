! The bounds of a taskloop are among the shared variables of its tasks.
! Flang itself crashes on a taskloop for amdgcn.
! UNSUPPORTED: amdgcn
! RUN: %compile-fortran && %t
program taskloop
  implicit none
  integer, parameter :: n = 1000
  integer :: cells(n), i

  call expect_device()
  cells = 0
  !$omp target map(tofrom: cells)
  !$omp parallel master num_threads(8) shared(cells)
  !$omp taskloop
  do i = 1, n
    cells(i) = cells(i) + i
  end do
  !$omp end parallel master
  !$omp end target
  call expect(all(cells == [(i, i=1, n)]), 'each iteration once')
contains
  include 'expect.inc'
end program
