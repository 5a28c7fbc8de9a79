// The simulator tells an overflow of the stack from other faults, and its advice works.
// REQUIRES: sim
// RUN: %compile && not %t 2>&1 | %check
// RUN: env FERRY_STACK_SIZE=16M %t
#include "errors.h"

enum { FRAME_BYTES = 1024, DEPTH = 4096 };

// An alloca, since Clang would move an array whose address is taken to the heap.
static int descend(int depth) {
  volatile char *frame = __builtin_alloca(FRAME_BYTES);
  frame[depth % FRAME_BYTES] = 1;
  int below = depth ? descend(depth - 1) : -1;
  return below + frame[depth % FRAME_BYTES];
}

int main(void) {
  int depth = DEPTH;
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on simulator:
  // CHECK-SAME: it overflowed its stack of 1 MiB; raise FERRY_STACK_SIZE
#pragma omp target map(depth)
  depth = descend(depth);
  EXPECT_EQ(depth, DEPTH);
  return verdict();
}
