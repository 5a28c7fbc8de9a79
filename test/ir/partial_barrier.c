// A region of some of the team's warps has a hardware barrier, where the GPU has such.
// RUN: %nvptx-ir -O2 | FileCheck %s
#include <omp.h>

// CHECK-LABEL: define {{.*}}_reverse_l
// CHECK: call void @llvm.nvvm.barrier.cta.sync.count(i32 2,
void reverse(int *values, int threads) {
#pragma omp target teams num_teams(1) thread_limit(256)
#pragma omp parallel num_threads(threads)
  {
    int opposite = values[omp_get_num_threads() - 1 - omp_get_thread_num()];
#pragma omp barrier
    values[omp_get_thread_num()] = opposite;
  }
}
