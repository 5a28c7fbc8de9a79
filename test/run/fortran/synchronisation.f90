! `ordered`, and atomic operations on complex numbers.
! RUN: %compile-fortran && %t
program synchronisation
  implicit none
  integer, parameter :: n = 200
  integer :: i, next, order(n)
  complex(8) :: wide, copy
  complex(4) :: narrow

  call expect_device()
  next = 0
  !$omp target parallel do ordered map(next)
  do i = 1, n
    !$omp ordered
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  call expect(all(order == [(i, i = 1, n)]), 'ordered')

  wide = 0
  narrow = 0
  !$omp target teams distribute parallel do map(wide, narrow)
  do i = 1, n
    !$omp atomic
    wide = wide + (1d0, 2d0)
    !$omp atomic
    narrow = narrow + (3.0, 4.0)
  end do
  call expect(wide == n * (1, 2) .and. narrow == n * (3, 4), 'complex atomics')

  !$omp target map(wide, copy)
  !$omp atomic write
  wide = (5d0, 6d0)
  !$omp atomic read
  copy = wide
  !$omp end target
  call expect(wide == (5, 6) .and. copy == wide, 'complex reads and writes')
contains
  include 'expect.inc'
end program
