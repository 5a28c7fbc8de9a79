! A region whose sequential part keeps it from being made SPMD still runs every iteration.
! RUN: %compile-fortran && %t
program generic
  use omp_lib
  implicit none
  integer :: i, a(100)

  call expect_device()
  !$omp target
  call omp_set_num_threads(20)
  !$omp parallel do
  do i = 1, 100
    a(i) = i
  end do
  !$omp parallel do
  do i = 1, 100
    a(i) = 2 * a(i)
  end do
  !$omp end target
  call expect(all(a == [(2 * i, i = 1, 100)]), 'two loops after a sequential part')
contains
  include 'expect.inc'
end program
