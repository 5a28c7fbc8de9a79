// A variable that threads share and the heap cannot hold is an error, and its advice works.
// RUN: %compile && env FERRY_HEAP_SIZE=64K not %t 2>&1 | %check
// RUN: env FERRY_HEAP_SIZE=1M %t
#include "errors.h"

// More than a team's shared memory.
enum { LENGTH = 32 * 1024 };

int main(void) {
  long sum = 0;
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on
  // CHECK-SAME: the device heap has no room {{.*}}; raise FERRY_HEAP_SIZE
#pragma omp target map(sum)
  {
    stay_generic();
    int shared[LENGTH];
#pragma omp parallel for
    for (int i = 0; i < LENGTH; i++)
      shared[i] = i;
    for (int i = 0; i < LENGTH; i++)
      sum += shared[i];
  }
  EXPECT_EQ(2 * sum, LENGTH * (LENGTH - 1L));
  return verdict();
}
