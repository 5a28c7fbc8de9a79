subroutine sums_through_heap(n, out, factor) bind(c)
  use iso_c_binding
  implicit none
  interface
    real(c_double) function sample_of_x(i) bind(c)
      import
      integer(c_size_t), value :: i
      !$omp declare target
    end function
  end interface
  integer(c_size_t), value :: n
  real(c_double) :: out(0:n - 1)
  real(c_double), value :: factor
  integer(c_size_t) :: i, k
  !$omp target teams distribute parallel do
  do i = 0, n - 1
    block
      real(c_double), allocatable :: scratch(:)
      allocate (scratch(0:mod(i, 8_c_size_t)))
      do k = 0, ubound(scratch, 1)
        scratch(k) = sample_of_x(i + k)
      end do
      out(i) = factor * sum(scratch)
    end block
  end do
end subroutine
