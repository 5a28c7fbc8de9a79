! The device memory routines, from Fortran.
! REQUIRES: O2
! RUN: %compile-fortran && %t
program api
  use iso_c_binding
  implicit none
  call expect_device()
  call copies()
contains
  subroutine copies()
    use omp_lib
    integer(c_size_t), parameter :: bytes = 16, zero = 0
    integer, target :: sent(4), received(4)
    type(c_ptr) :: memory
    integer :: host
    host = omp_get_initial_device()
    sent = [1, 2, 3, 4]
    memory = omp_target_alloc(bytes, 0)
    call expect(omp_target_memcpy(memory, c_loc(sent), bytes, zero, zero, 0, host) == 0, 'copy')
    call expect(omp_target_associate_ptr(c_loc(received), memory, bytes, zero, 0) == 0, 'associate')
    call expect(c_associated(omp_get_mapped_ptr(c_loc(received), 0), memory), 'mapped pointer')
    !$omp target update from(received)
    call expect(all(received == sent), 'the data')
    call expect(omp_target_disassociate_ptr(c_loc(received), 0) == 0, 'disassociate')
    call expect(omp_target_is_present(c_loc(received), 0) == 0, 'presence')
    call omp_target_free(memory, 0)
  end subroutine

  include 'expect.inc'
end program
