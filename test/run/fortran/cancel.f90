! Unlike Clang's threads, Flang's leave a cancelled region at a barrier.
! RUN: %compile-fortran && env OMP_CANCELLATION=true %t
program cancel
  use omp_lib
  implicit none
  integer :: before, after

  call expect_device()
  before = 0
  after = 0
  !$omp target map(before, after)
  !$omp parallel num_threads(70)
  !$omp atomic
  before = before + 1
  !$omp barrier
  !$omp cancel parallel if(omp_get_thread_num() == 3)
  !$omp barrier
  !$omp atomic
  after = after + 1
  !$omp end parallel
  !$omp end target
  call expect(before == 70 .and. after == 0, 'all threads leave')
contains
  include 'expect.inc'
end program
