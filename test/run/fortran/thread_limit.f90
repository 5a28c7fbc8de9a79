! thread_limit bounds a combined construct, and its num_threads, with no -fopenmp-version given.
! RUN: %compile-fortran && %t
program limits
  use omp_lib
  implicit none
  integer :: i, limit, threads(500), limits_seen(500)

  call expect_device()
  do limit = 1, 41, 20
    !$omp target teams distribute parallel do thread_limit(limit) num_threads(100)
    do i = 1, 500
      threads(i) = omp_get_num_threads()
      limits_seen(i) = omp_get_thread_limit()
    end do
    call expect(all(threads == limit), 'the size of a team')
    call expect(all(limits_seen == limit), 'omp_get_thread_limit')
  end do
contains
  include 'expect.inc'
end program
