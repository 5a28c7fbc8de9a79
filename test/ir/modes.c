// The run tests reach each execution mode by writing a region in one of these ways. Were the
// compiler to choose another mode, they would still pass, and cover less.
// RUN: %nvptx-ir -DWARP_SIZE=32 -O2 | FileCheck %s --check-prefixes=CHECK,O2
// RUN: %nvptx-ir -DWARP_SIZE=32 -O0 | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %amdgcn-ir -DWARP_SIZE=64 -O2 | FileCheck %s --check-prefixes=CHECK,O2
// RUN: %amdgcn-ir -DWARP_SIZE=64 -O0 | FileCheck %s --check-prefixes=CHECK,O0
#include "offload.h"

// The mode is the third field: 1 is generic, 2 SPMD, and 3 generic code guarded to run as SPMD.

// CHECK: _combined_l[[#]]_kernel_environment = {{.*}} { i8 [[#]], i8 [[#]], i8 2,
void combined(int *data) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++)
    data[i] = i;
}

// O2: _guarded_l[[#]]_kernel_environment = {{.*}} { i8 [[#]], i8 [[#]], i8 3,
// O0: _guarded_l[[#]]_kernel_environment = {{.*}} { i8 [[#]], i8 [[#]], i8 1,
void guarded(int *data) {
#pragma omp target teams
  {
    data[omp_get_team_num()] = 1;
#pragma omp parallel
    increment(data);
  }
}

// CHECK: _either_l[[#]]_kernel_environment = {{.*}} { i8 [[#]], i8 [[#]], i8 2,
// CHECK: _either_l[[#]]_{{[0-9_]*}}kernel_environment = {{.*}} { i8 [[#]], i8 [[#]], i8 1,
void either(Mode mode, int *data) {
  IN_PARALLEL(mode, 2, 64, , increment(data)); // NOLINT(bugprone-branch-clone): directives differ
}
