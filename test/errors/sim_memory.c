// FERRY_SIM_MEMORY bounds what a program holds at once. What is idle in the pool is given back.
// REQUIRES: (sim && nvptx) || double, O2
// RUN: %compile -g
// RUN: env FERRY_SIM_MEMORY=64M FERRY_POOL_LIMIT=1G not %t 2>&1 | %check
// RUN: env FERRY_SIM_MEMORY=128M %t
#include "errors.h"

enum { MIB = 1 << 20 };
static char first[48 * MIB], second[32 * MIB];

int main(void) {
  // No two of these fit together, and none can reuse another's block.
  for (int size = 36 * MIB; size <= 48 * MIB; size += 4 * MIB) {
#pragma omp target map(alloc : first[0 : size])
    first[size - 1] = 1;
  }
#pragma omp target enter data map(alloc : first)
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: {{.*}}sim_memory.c:[[#@LINE+2]]: mapping data: out of device memory:
  // CHECK-SAME: 32 MiB for 'second'; the program holds 48 MiB of the 64 MiB on {{sim|HSA}}
#pragma omp target enter data map(alloc : second)
  return verdict();
}
