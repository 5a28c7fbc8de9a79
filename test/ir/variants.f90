! Fortran's loops get variants as C's do, though their arrays are behind descriptors.
! RUN: %S/Inputs/device-ir %t %ferry-flang --offload-arch=sim-nvptx -O2 %s | FileCheck %s

! CHECK-LABEL: define {{.*}}scale_{{.*}}l{{[0-9]+}}_long(
! CHECK-COUNT-4: fmul
! CHECK-COUNT-4: store float
subroutine scale(out, in)
  real :: out(:), in(:)
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, size(in)
    out(i) = 3 * in(i)
  end do
end subroutine

! CHECK-LABEL: define {{.*}}add_up_{{.*}}l{{[0-9]+}}_long(
! CHECK-COUNT-9: fmul
subroutine add_up(total, in, n)
  integer :: n, i
  real :: total, in(n)
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, n
    total = total + in(i) * in(i)
  end do
end subroutine

! A team of one warp has nothing to pass between warps.
! CHECK-LABEL: define {{.*}}row_sums_{{.*}}l{{[0-9]+}}_long(
! CHECK-NOT: volatile
! CHECK: {{^[}]}}
subroutine row_sums(out, in, rows, columns)
  integer :: rows, columns, x, y
  real :: out(rows), in(columns, rows), total
  !$omp target teams distribute private(total)
  do y = 1, rows
    total = 0
    !$omp parallel do reduction(+: total)
    do x = 1, columns
      total = total + in(x, y)
    end do
    out(y) = total
  end do
end subroutine
