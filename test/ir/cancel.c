// A loop never asks whether it is cancelled, even beside a kernel that does.
// RUN: %nvptx-ir -O2 | FileCheck %s
// RUN: %amdgcn-ir -O2 | FileCheck %s

// CHECK-LABEL: define {{.*}}_plain_l
// CHECK-NOT: {{load .*addrspace\(3\)|call .*@__(kmpc|ferry)_}}
// CHECK: {{^}}}
void plain(double *a, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    a[i] = i;
}

// CHECK-LABEL: define {{.*}}_cancelling_l
// CHECK: @__ferry_meet
void cancelling(const double *a) {
#pragma omp target parallel
  {
#pragma omp cancel parallel if (*a)
#pragma omp barrier
  }
}
