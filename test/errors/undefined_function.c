// Device code is never bound to a function that only the host has. A GPU's linker says so itself.
// REQUIRES: sim, O2
// RUN: %compile && not %t 2>&1 | %check
#include "errors.h"

#include <unistd.h>

int main(void) {
  int process = 0;
  checkpoint();
  // CHECK: checkpoint
  // CHECK: ferry: error: {{.*}}cannot load the device code of {{.*}}undefined_function
  // CHECK-SAME: it calls getpid, which is not defined for the device
#pragma omp target map(process)
  process = getpid();
}
