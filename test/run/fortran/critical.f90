! Flang lets all threads into `critical` at once, where Clang sends a warp's lanes one by one.
! RUN: %compile-fortran && %t
program critical
  implicit none
  integer, parameter :: n = 300
  integer :: i, total, inner, seen(3)
  call expect_device()
  total = 0
  inner = 0
  seen = 0
  !$omp target teams distribute parallel do map(total, inner, seen)
  do i = 1, n
    !$omp critical (outer)
    total = total + i
    if (mod(i, 3) == 0) then
      !$omp critical (nested)
      inner = inner + 1
      !$omp end critical (nested)
    end if
    !$omp end critical (outer)
    if (mod(i, 2) == 0) then
      !$omp critical (outer)
      seen(mod(i, 3) + 1) = seen(mod(i, 3) + 1) + 1
      !$omp end critical (outer)
    end if
  end do
  call expect(total == n * (n + 1) / 2 .and. inner == n / 3, 'nested sections')
  call expect(all(seen == n / 6), 'a section that some lanes pass by')
contains
  include 'expect.inc'
end program
