// Clang's combined loop steps past its last iteration. Where that wraps, it would never end.
// RUN: %compile && not %t 2>&1 | %check
#include "errors.h"

int main(void) {
  uint32_t count = UINT32_MAX, last = 0;
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on
  // CHECK-SAME: the loop is too long for its index, {{.*}}; give it 64 bits
#pragma omp target teams distribute parallel for map(last)
  for (uint32_t i = 0; i < count; i++)
    if (i == count - 1)
      last = i;
}
