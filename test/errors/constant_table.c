// Clang maps a table that a region uses both ways, even if it is in read-only memory.
// REQUIRES: nvptx || gpu
// RUN: %compile && %t
#include "offload.h"

enum { LARGE = 1 << 16 };

// One that travels with a region's other small maps, one that does not, and one that the dynamic
// loader protects after it has relocated it.
static const int small[] = {2, 3, 5, 7};
static const int large[LARGE] = {[3] = 11, [LARGE - 1] = 13};
static const struct {
  const int *pointer;
  int value;
} relocated[4] = {[3] = {small, 17}};

int main(void) {
  volatile int opaque = 3;
  int index = opaque, product = 0;
#pragma omp target map(from : product)
  product = small[index] * large[index] * large[LARGE - index / 3] * relocated[index].value;
  EXPECT_EQ(product, 7 * 11 * 13 * 17);
  return verdict();
}
