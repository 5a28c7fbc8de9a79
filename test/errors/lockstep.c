// What would hang a wave in lockstep is an error by name, on the simulator as on the GPU.
// REQUIRES: amdgcn
// RUN: %compile && not %t lock 2>&1 | %check --check-prefixes=CHECK,LOCK
// RUN: not %t ordered 2>&1 | %check --check-prefixes=CHECK,ORDERED
#include "errors.h"

int main(int argc, char **argv) {
  static omp_lock_t lock;
  int count = 0;
  checkpoint_on_device();
  // CHECK: checkpoint
  // LOCK-NEXT: ferry: error: {{.*}} a lock that another lane of its wave holds
  // ORDERED-NEXT: ferry: error: {{.*}} wait for each other in an `ordered` loop
  if (IS_CASE("lock")) {
#pragma omp target parallel num_threads(2) map(count)
    {
      omp_set_lock(&lock);
      count++;
      omp_unset_lock(&lock);
    }
  } else {
#pragma omp target parallel for ordered schedule(static) map(count)
    for (int i = 0; i < 10; i++) {
#pragma omp ordered
      count++;
    }
  }
}
