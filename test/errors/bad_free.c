// Memory goes back through the routine that matches the one that gave it out, and only once.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile
// RUN: not %t foreign 2>&1 | %check -DFROM=omp_target_alloc
// RUN: not %t pinned 2>&1 | %check -DFROM=omp_target_alloc
// RUN: not %t twice 2>&1 | %check -DFROM=llvm_omp_target_alloc_host
#include "errors.h"

int main(int argc, char **argv) {
  void *pinned = omp_alloc(8, llvm_omp_target_host_mem_alloc);
  omp_target_free(omp_alloc(8, llvm_omp_target_device_mem_alloc), 0);
  if (IS_CASE("twice"))
    omp_free(pinned, llvm_omp_target_host_mem_alloc);
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: cannot free {{.*}}: it is not memory that [[FROM]] gave out
  if (IS_CASE("twice"))
    omp_free(pinned, llvm_omp_target_host_mem_alloc);
  else
    omp_target_free(IS_CASE("pinned") ? pinned : &argc, 0);
}
