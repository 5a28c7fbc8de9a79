! The constructs over the type ELEMENT, under the names ADD and SUM. The arrays have assumed shapes,
! so their descriptors are mapped on every call.
subroutine ADD(n, to, from, addend) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  ELEMENT :: to(n), from(n), step
  integer(c_int), value :: addend
  step = cmplx(addend, addend)
  call add_to_all(to, from, step)
contains
  subroutine add_to_all(out, x, step)
    ELEMENT :: out(:), x(:), step
    integer(c_size_t) :: i
    !$omp target teams distribute parallel do
    do i = 1, size(x, kind=c_size_t)
      out(i) = x(i) + step
    end do
  end subroutine
end subroutine

real(c_double) function SUM(n, from) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  ELEMENT :: from(n), total
  complex(c_double) :: parts
  call add_up(from, total)
  parts = total
  SUM = parts%re + parts%im
contains
  subroutine add_up(x, total)
    ELEMENT :: x(:), total
    integer(c_size_t) :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+:total)
    do i = 1, size(x, kind=c_size_t)
      total = total + x(i)
    end do
  end subroutine
end function
#undef ELEMENT
#undef ADD
#undef SUM
