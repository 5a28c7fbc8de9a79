! Maps of allocatables and derived types, array assignment, and the intrinsics that reduce an array.
! UNSUPPORTED: apu
! RUN: %compile-fortran && %t
program arrays
  implicit none
  type particles
    integer :: count
    real(8) :: origin(3)
    real(8), allocatable :: mass(:)
  end type

  call expect_device()
  call map_data()
  call assign()
  call reduce()
contains
  include 'expect.inc'

  subroutine map_data()
    type(particles) :: p
    integer, allocatable, target :: a(:, :)
    integer, pointer :: column(:)
    integer :: i
    allocate (a(-1:2, 3), source=1)
    !$omp target enter data map(to: a)
    a = 0
    !$omp target teams distribute parallel do
    do i = -1, 2
      a(i, 2) = a(i, 2) + i
    end do
    call expect(all(a == 0), 'the device has its own copy')
    !$omp target exit data map(from: a)
    call expect(all(a(:, 2) == [0, 1, 2, 3]) .and. all(a(:, 1) == 1), 'an allocatable')

    column => a(:, 3)
    !$omp target map(column)
    column(4) = size(column)
    !$omp end target
    call expect(all(a(:, 3) == [1, 1, 1, 4]), 'a pointer')

    p = particles(100, [1, 2, 3], [(i, i = 1, 100)])
    !$omp target teams distribute parallel do map(to: p%origin) map(p%mass)
    do i = 1, 100
      p%mass(i) = p%mass(i) * p%origin(2)
    end do
    call expect(all(p%mass == [(2 * i, i = 1, 100)]), 'components')
    !$omp target map(p)
    p%count = int(p%mass(7))
    p%mass(1) = -1
    !$omp end target
    call expect(p%count == 14 .and. p%mass(1) == -1, 'a whole derived type')
  end subroutine

  subroutine assign()
    integer, allocatable :: a(:), b(:)
    integer :: grid(3, 4), grown(2), i
    character(5) :: long(2)
    character(3) :: short(2)
    allocate (a(6), b(6))
    short = ['abc', 'def']
    long = 'xxxxx'
    b = [(i, i = 1, 6)]
    !$omp target map(a, b, grid, grown, long, short)
    long = short
    a = b
    b = 2 * a + 1
    a(2:6) = a(1:5)
    b(6:1:-1) = b
    grid = 7
    grid(2, :) = a(3:6)
    block
      integer, allocatable :: local(:)
      local = a(1:2)
      local = b
      grown(1) = size(local)
      grown(2) = local(6)
    end block
    !$omp end target
    call expect(all(a == [1, 1, 2, 3, 4, 5]), 'overlapping sections')
    call expect(all(b == [13, 11, 9, 7, 5, 3]), 'an expression, reversed')
    call expect(all([grid] == [(7, i, 7, i = 2, 5)]), 'a scalar, and a strided section')
    call expect(all(long == ['abc  ', 'def  ']), 'padded strings')
    call expect(all(grown == [6, 3]), 'allocation on assignment')
  end subroutine

  subroutine reduce()
    real(8) :: x(4), results(6)
    integer :: n(2, 2)
    x = [3, -1, 4, 2]
    n = reshape([5, -2, 7, 1], [2, 2])
    !$omp target map(from: results)
    results(1) = sum(x)
    results(2) = product(n)
    results(3) = maxval(n(2, :))
    results(4) = minval(x, mask=x > 0)
    results(5) = dot_product(x, x(4:1:-1))
    results(6) = sum(x(3:2))
    !$omp end target
    call expect(all(results == [8, -70, 1, 2, 4, 0]), 'reducing intrinsics')
  end subroutine
end program
