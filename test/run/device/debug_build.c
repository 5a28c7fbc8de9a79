// With -g too, a shared variable is read anew in each `ordered` region.
// RUN: %compile -g && %t
#include "offload.h"

enum { N = 300 };

int main(void) {
  int length = 0;
#pragma omp target parallel for ordered schedule(dynamic, 3) num_threads(2 * WARP_SIZE) map(length)
  for (int i = 0; i < 2 * N; i++)
    if (i % 2) {
#pragma omp ordered
      length++;
    }
  EXPECT_EQ(length, N);
  return verdict();
}
