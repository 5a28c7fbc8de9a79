// With -g too, a shared variable is read anew in each `ordered` region, and a team's threads reach
// its copy of a reduction variable.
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

  int sum = 0, bins[3] = {0};
#pragma omp target teams distribute reduction(+ : sum, bins) num_teams(4)
  for (int row = 0; row < 8; row++) {
#pragma omp parallel for reduction(+ : sum, bins)
    for (int i = 0; i < N; i++) {
      sum++;
      bins[i % 3]++;
    }
  }
  EXPECT_EQ(sum, 8 * N);
  EXPECT_EQ(3 * bins[2], 8 * N);
  return verdict();
}
