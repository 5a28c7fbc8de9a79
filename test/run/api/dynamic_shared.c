// RUN: %compile -fopenmp-extensions && %t
// A team has the dynamic shared memory that its construct asks for, and the host has none.
#include "offload.h"

#include <omp.h>

int main(void) {
  int sum = 0;
#pragma omp target teams num_teams(1) ompx_dyn_cgroup_mem(4 * sizeof(int)) map(sum)
  {
    int *shared = llvm_omp_target_dynamic_shared_alloc();
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
      shared[i] = 1 << i;
    for (int i = 0; i < 4; i++)
      sum += shared[i];
  }
  EXPECT_EQ(sum, 15);
  EXPECT(!llvm_omp_target_dynamic_shared_alloc());
  return verdict();
}
