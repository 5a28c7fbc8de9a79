// A setting gives every team dynamic shared memory, and more than a team can have is refused.
// REQUIRES: O2
// RUN: %compile && env LIBOMPTARGET_SHARED_MEMORY_SIZE=4k %t
// RUN: env FERRY_SHARED_SIZE=1M not %t 2>&1 | %check
#include "errors.h"

enum { THREADS = 64, EACH = 16 };

int main(void) {
  checkpoint();
  // CHECK: checkpoint
  // CHECK: ferry: error: {{.*}} a team can have {{.*}} of shared memory, not 1 MiB
#pragma omp target parallel num_threads(THREADS)
  {
    int *shared = llvm_omp_target_dynamic_shared_alloc();
    for (int i = 0; i < EACH; i++)
      shared[omp_get_thread_num() * EACH + i] = omp_get_thread_num() + i;
#pragma omp barrier
    DEVICE_EXPECT(shared[THREADS * EACH - 1] == THREADS + EACH - 2);
  }
  return verdict();
}
