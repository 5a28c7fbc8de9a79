// The checker says where the threads are when a team cannot go on.
// REQUIRES: sim
// RUN: %compile -g
// RUN: not %t lanes 2>&1 | %findings --check-prefixes=BARRIER,STOPS
// RUN: not %t warps 2>&1 | %findings --check-prefix=BARRIER
// RUN: not %t spin 2>&1 | %findings --check-prefixes=SPIN,STOPS
// RUN: %t deep 2>&1 | %findings --check-prefix=DEEP
// RUN: env FERRY_STACK_SIZE=512K %t deep 2>&1 | %findings
// RUN: not %t endless 2>&1 | %findings --check-prefixes=DEEP,ENDLESS,STOPS
#include "errors.h"

// BARRIER: error: stalls.c:[[#@LINE+7]]: a barrier that not all threads reach
// BARRIER-NEXT: thread 0 of team 0{{.*}}: at a barrier at stalls.c:[[#@LINE+6]]
// BARRIER: fix: move the barrier
static void miss_barrier(int takers, int count) {
#pragma omp target parallel num_threads(2 * WARP_SIZE) map(count)
  if (omp_get_thread_num() < takers) {
    increment(&count);
#pragma omp barrier
    increment(&count);
  }
}

// SPIN: error: stalls.c:[[#@LINE+4]]: deadlock
// SPIN-NEXT: thread 0 of team 0 and 3 more: spinning at stalls.c:[[#@LINE+3]]
static void spin(int flag) {
#pragma omp target parallel num_threads(4) map(flag)
  while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
    ;
}

// DEEP: warning: stalls.c:[[#@LINE+4]]: recursion that may overflow a GPU's stack
// ENDLESS: error: stalls.c:[[#@LINE+3]]: stack overflow
static int descend(int depth) {
  volatile int kept = depth;
  return depth ? descend(depth - 1) + kept : 0;
}

// CHECK: the checker found 0 errors and 0 warnings
// STOPS: the checker found 1 error
// STOPS-NEXT: error: {{.*}} see the checker's report above
int main(int argc, char **argv) {
  int depth = IS_CASE("deep") ? 1000 : IS_CASE("endless") ? INT32_MAX : 10;
#pragma omp target map(depth)
  depth = descend(depth);
  if (IS_CASE("lanes") || IS_CASE("warps"))
    miss_barrier(IS_CASE("lanes") ? 5 : WARP_SIZE, 0);
  if (IS_CASE("spin"))
    spin(0);
  return verdict();
}
