// RUN: %compile && %t
// A nested parallel region has one thread, which owns all of its loops and reductions and leaves
// the outer region as it found it.
#include "offload.h"

static void expect_position(int level, int outer_thread, int outer_size) {
  DEVICE_EXPECT(omp_get_level() == level);
  DEVICE_EXPECT(omp_get_active_level() == (outer_size > 1));
  DEVICE_EXPECT(omp_in_parallel() == (outer_size > 1));
  DEVICE_EXPECT(omp_get_thread_num() == (level == 1 ? outer_thread : 0));
  DEVICE_EXPECT(omp_get_num_threads() == (level == 1 ? outer_size : 1));
  for (int l = 0; l <= level; l++) {
    DEVICE_EXPECT(omp_get_ancestor_thread_num(l) == (l == 1 ? outer_thread : 0));
    DEVICE_EXPECT(omp_get_team_size(l) == (l == 1 ? outer_size : 1));
  }
  DEVICE_EXPECT(omp_get_ancestor_thread_num(-1) == -1 && omp_get_team_size(-1) == -1);
  DEVICE_EXPECT(omp_get_ancestor_thread_num(level + 1) == -1);
  DEVICE_EXPECT(omp_get_team_size(level + 1) == -1);
}

static int nested_sum(int thread, int size) {
  int sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : sum)
  {
    expect_position(2, thread, size);
#pragma omp for
    for (int i = 0; i < 10; i++)
      sum += i;
#pragma omp for schedule(dynamic, 3)
    for (int i = 0; i < thread; i++)
      sum += 100;
#pragma omp parallel
    expect_position(3, thread, size);
#pragma omp barrier
    expect_position(2, thread, size);
  }
  return sum;
}

static void outer_region(int *sums, int size) {
  int thread = omp_get_thread_num();
  // Some lanes of a warp nest while the others do not.
  if (thread % 3 != 1)
    sums[thread] = nested_sum(thread, size);
  expect_position(1, thread, size);
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++)
    for (int k = 0; k < COUNT(TEAM_SIZES); k++) {
      int size = TEAM_SIZES[k], sums[LARGEST_TEAM_SIZE] = {0};
      CASE("%s, %d threads", mode_name(mode), size);
      IN_PARALLEL(mode, 1, size, , outer_region(sums, size));
      for (int thread = 0; thread < size; thread++)
        EXPECT_EQ(sums[thread], thread % 3 != 1 ? 45 + 100 * thread : 0);
    }

  CASE("a region inside an inactive one");
  int arrivals = 0, size = 0, never = 0;
#pragma omp target map(arrivals, size)
#pragma omp parallel if (never)
#pragma omp parallel num_threads(8)
  {
    increment(&arrivals);
    DEVICE_EXPECT(omp_get_level() == 2 && omp_get_team_size(1) == 1);
#pragma omp masked
    size = omp_get_num_threads();
  }
  EXPECT(size >= 1);
  EXPECT_EQ(arrivals, size);
  return verdict();
}
