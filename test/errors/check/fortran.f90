! The checker names Fortran's lines and variables.
! REQUIRES: sim
! RUN: %compile-fortran -g && not %t 2>&1 | %findings
program bugs
  implicit none
  integer, parameter :: n = 100
  real :: a(n), total
  real, allocatable :: b(:)
  integer :: i, last
  allocate (b(n))
  a = 1
  b = 2
  total = 0
  last = n
  !$omp target teams distribute parallel do map(tofrom: total) map(to: a)
  do i = 1, last
    ! CHECK: error: fortran.f90:{{[0-9]+}}: data race on 'total'
    ! CHECK: wrote it at fortran.f90:[[#@LINE+1]]
    total = total + i * a(i)
    ! CHECK: on the target region at fortran.f90:[[#@LINE-5]]
  end do
  !$omp target teams distribute parallel do map(tofrom: a) map(to: b)
  do i = 1, last
    ! CHECK: error: fortran.f90:[[#@LINE+1]]: read past the end of 'b'
    a(i) = b(i + 1)
  end do
  !$omp target teams distribute parallel do map(from: a)
  do i = 1, last
    ! CHECK: error: fortran.f90:[[#@LINE+1]]: read of 'a', which has no value on the device
    a(i) = a(i) + 1
  end do
  ! CHECK: the checker found 3 errors and 0 warnings{{$}}
end program
