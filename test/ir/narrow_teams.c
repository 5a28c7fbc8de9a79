// A team is no wider than its regions ask for, unless other code could tell.
// RUN: %nvptx-ir -O2 | FileCheck %s -D#DEFAULT=128
// RUN: %amdgcn-ir -O2 | FileCheck %s -D#DEFAULT=256
#include <omp.h>

// CHECK: _narrow_l{{[0-9]+}}_kernel_environment = {{.*}} i8 3, i32 1, i32 64,
void narrow(int *out, int teams) {
#pragma omp target teams num_teams(teams)
  {
    int tile[64];
#pragma omp parallel num_threads(64)
    tile[omp_get_thread_num()] = omp_get_team_num();
#pragma omp parallel num_threads(10)
    out[omp_get_team_num() * 10 + omp_get_thread_num()] = tile[omp_get_thread_num()];
  }
}

// CHECK: _one_has_no_clause_l{{[0-9]+}}_kernel_environment = {{.*}} i8 3, i32 1, i32 [[#DEFAULT]],
void one_has_no_clause(int *out) {
#pragma omp target teams num_teams(1)
  {
#pragma omp parallel num_threads(64)
    out[omp_get_thread_num()] = 1;
#pragma omp parallel
    out[omp_get_thread_num()] += 1;
  }
}

// CHECK: _asks_for_limit_l{{[0-9]+}}_kernel_environment = {{.*}} i8 3, i32 1, i32 [[#DEFAULT]],
void asks_for_limit(int *out) {
#pragma omp target teams num_teams(1)
  {
#pragma omp parallel num_threads(64)
    out[omp_get_thread_num()] = 1;
#pragma omp parallel num_threads(64)
    out[omp_get_thread_num()] += omp_get_thread_limit();
  }
}
