! Reductions into whole arrays.
! RUN: %compile-fortran && %t
program array_reductions
  implicit none
  integer, parameter :: n = 3000
  integer(8) :: counts(4)
  real(4) :: highest(-1:1, 2), total
  integer :: i

  call expect_device()
  counts = 1
  highest = 0
  total = 0
  !$omp target teams distribute parallel do reduction(+: total, counts) reduction(max: highest)
  do i = 1, n
    total = total + 1
    counts(mod(i, 4) + 1) = counts(mod(i, 4) + 1) + 1
    highest(mod(i, 3) - 1, mod(i, 2) + 1) = max(highest(mod(i, 3) - 1, mod(i, 2) + 1), real(i))
  end do
  call expect(total == n .and. all(counts == n / 4 + 1), 'sums over a league')
  call expect(all([highest] == n - [0, 2, 4, 3, 5, 1]), 'maxima over a league')

  counts = 1
  !$omp target parallel do reduction(+: counts)
  do i = 1, n
    counts(mod(i, 4) + 1) = counts(mod(i, 4) + 1) + 1
  end do
  call expect(all(counts == n / 4 + 1), 'sums over a team')

  counts = 1
  !$omp target teams distribute num_teams(40) reduction(+: counts)
  do i = 1, n
    counts(mod(i, 4) + 1) = counts(mod(i, 4) + 1) + 1
  end do
  call expect(all(counts == n / 4 + 1), 'sums over teams of one thread')
contains
  include 'expect.inc'
end program
