// Device constructors run once, in the order of their priorities, before the first region.
// RUN: %compile && %t
#include "offload.h"

#pragma omp begin declare target
static int digits;

// The optimiser would run a constructor itself, if it could see all that it does.
static void append(int digit) { *(volatile int *)&digits = digits * 10 + digit; }

__attribute__((constructor)) static void last(void) { append(3); }
__attribute__((constructor(300))) static void second(void) { append(2); }
__attribute__((constructor(200))) static void first(void) { append(1); }
#pragma omp end declare target

int main(void) {
  for (int i = 0; i < 2; i++) {
#pragma omp target
    DEVICE_EXPECT(digits == 123);
  }
  return verdict();
}
