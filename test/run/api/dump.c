// ompx_dump_mapping_tables lists the mappings in the order of their addresses.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile -g && %t 2>&1 | FileCheck %s
#include "offload.h"

int global;
#pragma omp declare target to(global)

int main(void) {
  int all[8] = {0}, *a = all, *b = all + 4;
#pragma omp target enter data map(to : b[0 : 4])
#pragma omp target data map(b[0 : 1]) map(ompx_hold, to : a[0 : 2])
  ompx_dump_mapping_tables();
  // CHECK: device 0: {{.*}} 4 bytes at {{.*}}; reference count infinite, holds 0
  // CHECK: device 0: 'a[0:2]', 8 bytes at {{.*}}; reference count 0, holds 1
  // CHECK-NEXT: device 0: 'b[0:4]', 16 bytes at {{.*}}; reference count 2, holds 0
  return verdict();
}
