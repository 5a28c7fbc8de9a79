subroutine region_empty() bind(c)
  !$omp target
  !$omp end target
end subroutine

subroutine region_team_local(tiles, out, in, factor) bind(c)
  use iso_c_binding
  implicit none
  integer, parameter :: width = 128, sweeps = 14
  integer(c_size_t), value :: tiles
  real(c_double) :: out(0:width - 1, tiles), in(0:width - 1, tiles)
  real(c_double), value :: factor
  real(c_double) :: tile(0:width - 1, 0:1)
  integer(c_size_t) :: t
  integer :: j, sweep
  !$omp target teams distribute private(tile, sweep)
  do t = 1, tiles
    !$omp parallel do
    do j = 0, width - 1
      tile(j, 0) = in(j, t)
    end do
    do sweep = 0, sweeps - 1
      !$omp parallel do
      do j = 0, width - 1
        tile(j, mod(sweep + 1, 2)) = tile(j, mod(sweep, 2)) + tile(mod(j + 1, width), mod(sweep, 2))
      end do
    end do
    !$omp parallel do
    do j = 0, width - 1
      out(j, t) = factor * tile(j, mod(sweeps, 2))
    end do
  end do
end subroutine

subroutine region_dynamic(n, y, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: y(n), x(n)
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do schedule(dynamic, 1)
  do i = 1, n
    y(i) = y(i) + x(i)
  end do
end subroutine

subroutine region_guided(n, y, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: y(n), x(n)
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do schedule(guided)
  do i = 1, n
    y(i) = y(i) + x(i)
  end do
end subroutine

subroutine region_chain(links, n, x) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: links, n
  real(c_double) :: x(n)
  integer(c_size_t) :: i, k
  do k = 0, links - 1
    !$omp target teams distribute parallel do nowait depend(inout: x)
    do i = 1, n
      x(i) = k - x(i)
    end do
  end do
  !$omp taskwait
end subroutine

subroutine region_sum_min_max(n, x, results) bind(c)
  use iso_c_binding
  implicit none
  integer(c_size_t), value :: n
  real(c_double) :: x(n), results(3), total, least, greatest
  integer(c_size_t) :: i
  total = results(1)
  least = huge(least)
  greatest = -huge(greatest)
  !$omp target teams distribute parallel do reduction(+:total) reduction(min:least) &
  !$omp reduction(max:greatest)
  do i = 1, n
    total = total + x(i)
    least = min(least, x(i))
    greatest = max(greatest, x(i))
  end do
  results = [total, least, greatest]
end subroutine

subroutine region_histogram(n, x, counts) bind(c)
  use iso_c_binding
  implicit none
  integer, parameter :: bins = 16
  integer(c_size_t), value :: n
  real(c_double) :: x(n)
  integer(c_int64_t) :: counts(0:bins - 1)
  integer(c_size_t) :: i
  !$omp target teams distribute parallel do reduction(+:counts)
  do i = 1, n
    counts(mod(int(x(i) * 64), bins)) = counts(mod(int(x(i) * 64), bins)) + 1
  end do
end subroutine
