! Loops that outgrow any device, and so get their kernel's variant.
! RUN: %compile-fortran && %t
program long_loops
  implicit none
  integer, parameter :: n = 600011, columns = 67, rows = 4501
  integer, allocatable :: x(:), y(:)
  integer :: i

  call expect_device()
  x = [(mod(7 * i, 1000), i = 1, n)]
  y = x
  call add_to(y, x)
  call expect(all(y == 3 * x), 'a loop over descriptors')
  call expect(total_of(x) == sum(int(x, 8)), 'a league reduction')
  call sum_rows(y, x)
  call expect(all(y(:rows) == sum(reshape(x, [columns, rows]), 1)), 'inner reductions')
contains
  include 'expect.inc'

  subroutine add_to(to, from)
    integer :: to(:), from(:), i, twice
    !$omp target teams distribute parallel do private(twice)
    do i = 1, size(to)
      twice = 2 * from(i)
      to(i) = to(i) + twice
    end do
  end subroutine

  function total_of(terms) result(total)
    integer :: terms(:), i
    integer(8) :: total
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, size(terms)
      total = total + terms(i)
    end do
  end function

  subroutine sum_rows(sums, matrix)
    integer :: sums(rows), matrix(columns, rows), i, j, total
    !$omp target teams distribute private(total)
    do i = 1, rows
      total = 0
      !$omp parallel do reduction(+: total)
      do j = 1, columns
        total = total + matrix(j, i)
      end do
      sums(i) = total
    end do
  end subroutine
end program
