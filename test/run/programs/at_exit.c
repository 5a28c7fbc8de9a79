// A program may offload at every stage of its end, whether or not it has before, and need not wait
// for its `nowait` regions.
// UNSUPPORTED: sanitizer
// RUN: %compile
// RUN: %t | FileCheck %s
// RUN: %t earlier | FileCheck %s
// RUN: %t pending | FileCheck %s
// RUN: %t late | FileCheck %s --check-prefix=LATE
#include "errors.h"

int calls = 0;
#pragma omp declare target to(calls)

static void count(const char *stage) {
  int seen = 0;
#pragma omp target map(seen)
  seen = omp_is_initial_device() ? -1 : ++calls;
  printf("%s %d\n", stage, seen);
}

// CHECK: handler 1
static void handler(void) { count("handler"); }

// CHECK-NEXT: destructor 2
// LATE: destructor 1
__attribute__((destructor)) static void destructor(void) { count("destructor"); }

// CHECK-NEXT: last destructor 3
__attribute__((destructor(101))) static void last_destructor(void) { count("last destructor"); }

int main(int argc, char **argv) {
  if (!IS_CASE("late"))
    EXPECT_EQ(atexit(handler), 0);
  if (IS_CASE("earlier"))
    verdict();
  for (int i = 0; IS_CASE("pending") && i < 20; i++) {
#pragma omp target nowait
    DEVICE_EXPECT(true);
  }
}
