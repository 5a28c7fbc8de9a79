! Each form of loop runs every iteration once, and reductions and libm give the host's answer.
! RUN: %compile-fortran && %t
! RUN: %if sim && nvptx && cuda-toolkit %{ %ferry-flang --offload-arch=sm_90 %opt -g -I%support \
! RUN:   %s -o %t.gpu && env FERRY_DEVICE=sim %t.gpu %}
program loops
  use omp_lib
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 33, 1000]
  integer :: k

  call expect_device()
  do k = 1, size(sizes)
    call visit(sizes(k))
    call reduce(sizes(k))
  end do
  call compute()
contains
  include 'expect.inc'

  subroutine visit(n)
    integer :: n, i, j, a(n + 1), b(n + 1), grid(5, n + 1)
    integer(8) :: long
    a = 0
    b = 0
    grid = 0
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + i
    end do
    !$omp target teams distribute parallel do num_teams(3) num_threads(5)
    do long = n, 1, -1
      a(long) = a(long) + 1
    end do
    !$omp target teams distribute num_teams(7)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    call expect(all(a == [(i + 2, i = 1, n), 0]), 'loops over a league')

    !$omp target teams distribute parallel do collapse(2)
    do i = 1, n
      do j = 1, 5
        grid(j, i) = grid(j, i) + j
      end do
    end do
    !$omp target teams distribute num_teams(3)
    do i = 1, n
      !$omp parallel do
      do j = 1, 5
        grid(j, i) = grid(j, i) + i
      end do
    end do
    call expect(all([grid] == [((i + j, j = 1, 5), i = 1, n), (0, j = 1, 5)]), 'nested loops')

    !$omp target parallel num_threads(70)
    !$omp do
    do i = 1, n
      a(i) = -i
    end do
    !$omp do
    do i = 1, n
      b(i) = a(n + 1 - i)
    end do
    !$omp end target parallel
    call expect(all(b == [(-i, i = n, 1, -1), 0]), 'the barrier after a loop')
  end subroutine

  subroutine reduce(n)
    integer :: n, i, largest
    real(8) :: total
    total = 0.5
    largest = -1
    !$omp target teams distribute parallel do reduction(+: total) reduction(max: largest)
    do i = 1, n
      total = total + i
      largest = max(largest, i - 1)
    end do
    call expect(total == 0.5d0 + n * (n + 1) / 2 .and. largest == n - 1, 'a league reduction')
    !$omp target parallel do reduction(+: total) map(total)
    do i = 1, n
      total = total - i
    end do
    call expect(total == 0.5d0, 'a parallel reduction')
  end subroutine

  subroutine compute()
    integer :: i
    real(8) :: x(8), y(8)
    real(4) :: s(8)
    complex(8) :: z(8)
    complex(4) :: c(8)
    x = [(0.3d0 * i, i = 1, 8)]
    z = cmplx(x, 1 - x, 8)
    c = cmplx(z)
    !$omp target teams distribute parallel do
    do i = 1, 8
      y(i) = sin(x(i)) + x(i)**i + x(i)**x(i) + atan2(x(i), 2d0) + erf(x(i)) + nint(x(i) + 0.01) &
             + mod(-x(i), 0.7d0) + modulo(-x(i), 0.7d0)
      s(i) = exp(real(x(i))) + log(real(x(i))) + tanh(real(x(i)))
      z(i) = exp(z(i)) / (z(i) + 1) + sqrt(z(i)) + abs(z(i))
      c(i) = exp(c(i)) * abs(c(i))
    end do
    call expect(all(abs(y - (sin(x) + x**[(i, i = 1, 8)] + x**x + atan2(x, 2d0) + erf(x) &
                + nint(x + 0.01) + mod(-x, 0.7d0) + modulo(-x, 0.7d0))) < 1d-11), 'double libm')
    call expect(all(abs(s - (exp(x) + log(x) + tanh(x))) < 1d-5), 'single libm')
    associate (w => cmplx(x, 1 - x, 8))
      call expect(all(abs(z - (exp(w) / (w + 1) + sqrt(w) + abs(w))) < 1d-13), 'double complex')
      call expect(all(abs(c - exp(w) * abs(w)) < 1d-4), 'single complex')
    end associate
  end subroutine
end program
