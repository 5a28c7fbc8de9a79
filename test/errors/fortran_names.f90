! A message names a Fortran variable and its line, though Flang encodes them unlike Clang.
! REQUIRES: O2, nvptx || gpu
! RUN: %compile-fortran -g -fopenmp-version=52 && not %t 2>&1 | %check
program fortran_names
  implicit none
  integer :: kept(4), missing(4)
  kept = 1
  missing = 2
  !$omp target enter data map(to: kept)
  !$omp target map(present, tofrom: kept)
  kept(1) = 3
  !$omp end target
  ! CHECK: ferry: error: line [[#@LINE+1]]: mapping data: 'missing' (16 bytes at {{.*}}) has the present
  !$omp target enter data map(present, to: missing)
end program
