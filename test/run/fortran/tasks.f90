! Fortran's tasks, whose routines have other types than C's. driver/fortran.test has both.
! Flang itself crashes on a task for amdgcn.
! UNSUPPORTED: amdgcn
! RUN: %compile-fortran && %t
module counters
  integer :: plain = 0
  !$omp declare target(plain)
contains
  subroutine detached(trace)
    use omp_lib
    !$omp declare target
    integer :: trace
    integer(omp_event_handle_kind) :: event
    !$omp task detach(event) depend(out: trace) shared(trace)
    trace = 10 * trace + 1
    !$omp end task
    !$omp task depend(inout: trace) shared(trace)
    trace = 10 * trace + 3
    !$omp end task
    trace = 10 * trace + 2
    call omp_fulfill_event(event)
    !$omp taskwait
  end subroutine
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

  total = 0
  !$omp target map(tofrom: total)
  call detached(total)
  !$omp end target
  call expect(total == 123, 'a task waits for a detached one')
contains
  include 'expect.inc'
end program
