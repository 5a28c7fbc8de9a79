// An NVTX tool gets a range for each construct and its copies, each on one thread.
// REQUIRES: compiler, O2, nvptx
// RUN: %clang -shared -fPIC %S/Inputs/nvtx_double.c -o %t.so
// RUN: %compile -gline-tables-only
// RUN: env NVTX_INJECTION64_PATH=%t.so %t | FileCheck %s --implicit-check-not='pop -'
// RUN: env NVTX_INJECTION64_PATH=%t.missing %t 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: ferry: NVTX_INJECTION64_PATH: {{.*}}.missing
#include "offload.h"

static int large[1 << 14], medium[1 << 13];

int main(void) {
  // CHECK: push 0 {{.*}}nvtx.c:[[#@LINE+4]]: target enter data
  // CHECK-NEXT: push 1 'large' and 1 more to the device
  // CHECK-NEXT: pop 1
  // CHECK-NEXT: pop 0
#pragma omp target enter data map(to : medium, large)

  // The later ones are launched ahead of their tasks.
  for (int i = 0; i < 3; i++) {
    // CHECK-COUNT-3: push 0 {{.*}}nvtx.c:[[#@LINE+1]]: target{{[[:space:]]}}pop 0
#pragma omp target teams distribute parallel for nowait depend(inout : large)
    for (int j = 0; j < 8; j++)
      large[j]++;
#pragma omp taskwait
  }
  return verdict();
}
