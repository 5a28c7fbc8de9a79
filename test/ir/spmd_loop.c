// In an SPMD loop the runtime inlines away, and its team-shared state with it.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{call .*@__(kmpc|ferry)_}}' \
// DEFINE:   --implicit-check-not='addrspace(3)' --implicit-check-not=alloca
// RUN: %nvptx-ir -O2 | %{check}
// RUN: %amdgcn-ir -O2 | %{check}
#include <stdint.h>

// CHECK-LABEL: define {{.*}}_triad_int32_l
// CHECK: store double
void triad_int32(double *a, const double *b, const double *c, int32_t count) {
#pragma omp target teams distribute parallel for
  for (int32_t i = 0; i < count; i++)
    a[i] = b[i] + 3 * c[i];
}

// CHECK-LABEL: define {{.*}}_triad_uint32_l
// CHECK: store double
void triad_uint32(double *a, const double *b, const double *c, uint32_t count) {
#pragma omp target teams distribute parallel for
  for (uint32_t i = 0; i < count; i++)
    a[i] = b[i] + 3 * c[i];
}

// CHECK-LABEL: define {{.*}}_triad_int64_l
// CHECK: store double
void triad_int64(double *a, const double *b, const double *c, int64_t count) {
#pragma omp target teams distribute parallel for
  for (int64_t i = 0; i < count; i++)
    a[i] = b[i] + 3 * c[i];
}

// CHECK-LABEL: define {{.*}}_triad_uint64_l
// CHECK: store double
void triad_uint64(double *a, const double *b, const double *c, uint64_t count) {
#pragma omp target teams distribute parallel for
  for (uint64_t i = 0; i < count; i++)
    a[i] = b[i] + 3 * c[i];
}
