subroutine map_eight(n, out, in, factor) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: out(n)
  type(c_ptr) :: in(7)
  real(c_double), value :: factor
  call add_up(part(1), part(2), part(3), part(4), part(5), part(6), part(7))
contains
  function part(k)
    integer :: k
    real(c_double), pointer, contiguous :: part(:)
    call c_f_pointer(in(k), part, [n])
  end function

  subroutine add_up(p, q, r, s, t, u, v)
    real(c_double), dimension(n) :: p, q, r, s, t, u, v
    integer(c_size_t) :: i
    !$omp target teams distribute parallel do map(to: p, q, r, s, t, u, v) map(from: out)
    do i = 1, n
      out(i) = factor * (p(i) + q(i) + r(i) + s(i) + t(i) + u(i) + v(i))
    end do
  end subroutine
end subroutine

subroutine map_tofrom(n, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n)
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do map(tofrom: x)
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine

subroutine map_alloc(n, out, scratch, value) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: out(1), scratch(n)
  real(c_double), value :: value
  !$omp target map(alloc: scratch)
  scratch(1) = value
  out(1) = scratch(1)
  scratch(n) = 1
  out(1) = out(1) + scratch(n)
  !$omp end target
end subroutine

subroutine update_to(n, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n)
  !$omp target update to(x)
end subroutine

subroutine update_from(n, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n)
  !$omp target update from(x)
end subroutine
