! Fortran's tasks, whose routines have other types than C's. test/driver/fortran.test has both at once.
! Flang itself crashes on a task for amdgcn.
! UNSUPPORTED: amdgcn
! RUN: %compile-fortran && %t
module counters
  integer :: plain = 0
  !$omp declare target(plain)
end module

program tasks
  use counters
  implicit none
  integer :: total

  call expect_device()
  total = 0
  !$omp target map(tofrom: total)
  !$omp task
  plain = plain + 1
  !$omp end task
  !$omp task shared(total)
  total = total + 10
  !$omp end task
  !$omp taskwait
  !$omp task shared(total) if(total < 0)
  total = total + 100
  !$omp end task
  total = total + plain
  !$omp end target
  call expect(total == 111, 'each task once')
contains
  include 'expect.inc'
end program
