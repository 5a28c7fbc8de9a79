// RUN: %compile && %t
// A combined construct runs every iteration once, whatever geometry the runtime picks for it.
#include "offload.h"

int main(void) {
  enum { MAX = 300007 };
  static int x[MAX], y[MAX];
  const int lengths[] = {0, 1, WARP_SIZE - 1, 128, 129, 4096, MAX - 1};
  for (int k = 0; k < COUNT(lengths); k++) {
    int n = lengths[k];
    CASE("%d iterations", n);
    for (int i = 0; i < MAX; i++)
      x[i] = i, y[i] = 7;
#pragma omp target teams distribute parallel for map(to : x) map(y)
    for (int i = 0; i < n; i++)
      y[i] += 3 * x[i] + !omp_is_initial_device();
    for (int i = 0; i < MAX; i++)
      EXPECT_EQ(y[i], i < n ? 3 * i + 8 : 7);
  }
  return verdict();
}
