// A map that no device has room for names the item, its size and the place.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile && not %t 2>&1 | %check --check-prefixes=CHECK,PLAIN
// RUN: %compile -g -o %t.g && not %t.g 2>&1 | %check --check-prefixes=CHECK,DEBUG
#include "errors.h"

#include <sys/mman.h>

int main(void) {
  // Addresses alone: `alloc` never touches the host's side.
  size_t size = (size_t)16 << 40;
  char *huge = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  EXPECT(huge != MAP_FAILED);
  checkpoint_on_device();
  // CHECK: checkpoint
  // PLAIN-NEXT: ferry: error: line [[#@LINE+4]], in main: target: out of device memory:
  // PLAIN-SAME: no room for 16 TiB for a variable
  // DEBUG-NEXT: ferry: error: {{.*}}out_of_memory.c:[[#@LINE+2]]: target: out of device memory:
  // DEBUG-SAME: no room for 16 TiB for 'huge[0:size]'
#pragma omp target map(alloc : huge[0 : size])
  huge[0] = 1;
}
