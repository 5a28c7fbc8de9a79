subroutine loop_triad(n, out, x, y, factor) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: out(n), x(n), y(n)
  real(c_double), value :: factor
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do
  do i = 1, n
    out(i) = x(i) + factor * y(i)
  end do
end subroutine

subroutine loop_scale(n, out, x, factor) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_float) :: out(n), x(n)
  real(c_float), value :: factor
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do
  do i = 1, n
    out(i) = factor * x(i)
  end do
end subroutine

subroutine loop_stencil(planes, row, out, in, factor) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: planes, row
  real(c_double) :: out(row, row, planes), in(row, row, planes)
  real(c_double), value :: factor
  integer :: x, y, z
  !$omp target teams distribute parallel do collapse(3)
  do z = 2, planes - 1
    do y = 2, row - 1
      do x = 2, row - 1
        out(x, y, z) = factor * (in(x - 1, y, z) + in(x + 1, y, z) + in(x, y - 1, z) &
                                 + in(x, y + 1, z) + in(x, y, z - 1) + in(x, y, z + 1))
      end do
    end do
  end do
end subroutine

subroutine loop_gemv(rows, columns, out, matrix, vector, factor) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: rows, columns
  real(c_double) :: out(rows), matrix(columns, rows), vector(columns)
  real(c_double), value :: factor
  integer(c_size_t) :: i, j
  real(c_double) :: total
  !$omp target teams distribute private(total)
  do i = 1, rows
    total = 0
    !$omp parallel do reduction(+:total)
    do j = 1, columns
      total = total + matrix(j, i) * vector(j)
    end do
    out(i) = factor * total
  end do
end subroutine

function loop_sum(n, x, start) result(total) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n), total
  real(c_double), value :: start
  integer(c_size_t) :: i
  total = start
  !$omp target teams distribute parallel do reduction(+:total)
  do i = 1, n
    total = total + x(i)
  end do
end function

function loop_dot(n, x, y, start) result(total) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n), y(n), total
  real(c_double), value :: start
  integer(c_size_t) :: i
  total = start
  !$omp target teams distribute parallel do reduction(+:total)
  do i = 1, n
    total = total + x(i) * y(i)
  end do
end function

function loop_count(n, x, wanted, start) result(total) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  integer(c_int8_t) :: x(n)
  integer(c_int8_t), value :: wanted
  integer(c_int64_t), value :: start
  integer(c_int64_t) :: total
  integer(c_size_t) :: i
  total = start
  !$omp target teams distribute parallel do reduction(+:total)
  do i = 1, n
    if (x(i) == wanted) total = total + 1
  end do
end function

function loop_max(n, x) result(greatest) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_float) :: x(n), greatest
  integer(c_size_t) :: i
  greatest = -huge(greatest)
  !$omp target teams distribute parallel do reduction(max:greatest)
  do i = 1, n
    greatest = max(greatest, x(i))
  end do
end function
