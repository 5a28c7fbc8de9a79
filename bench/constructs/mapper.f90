module deep_copy
  use iso_c_binding
  implicit none

  type, bind(c) :: c_record
    integer(c_size_t) :: length
    type(c_ptr) :: values
  end type

  type :: record
    real(c_double), pointer :: values(:)
  end type
  !$omp declare mapper(record :: r) map(r%values)

  type(record), allocatable :: records(:)
contains
  subroutine adopt_records(n, given) bind(c)
    integer(c_size_t), value :: n
    type(c_record) :: given(n)
    integer(c_size_t) :: r
    if (allocated(records)) deallocate (records)
    allocate (records(n))
    do r = 1, n
      call c_f_pointer(given(r)%values, records(r)%values, [given(r)%length])
    end do
  end subroutine

  subroutine increment_records() bind(c)
    integer :: r, i
    !$omp target teams distribute parallel do map(tofrom: records)
    do r = 1, size(records)
      do i = 1, size(records(r)%values)
        records(r)%values(i) = records(r)%values(i) + 1
      end do
    end do
  end subroutine
end module
