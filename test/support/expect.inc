! Assertions for the Fortran tests. Include this after a program's CONTAINS.
subroutine expect(holds, what)
  logical, intent(in) :: holds
  character(*), intent(in) :: what
  if (.not. holds) error stop 'failed: ' // what
end subroutine

subroutine expect_device()
  use omp_lib
  logical :: on_host
  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  call expect(.not. on_host, 'regions run on a device')
end subroutine
