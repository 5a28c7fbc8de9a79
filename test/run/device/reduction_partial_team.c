// RUN: %compile && %t
// Reductions in regions that use only some of a team's threads, one after another, take nothing
// from the idle threads or from the region before.
#include "offload.h"

enum { LIMIT = 2 * WARP_SIZE + 9 };

#define REDUCE_AT_EVERY_SIZE(sums)                                                                 \
  for (int size = LIMIT; size > 0; size--) {                                                       \
    uint64_t sum = size;                                                                           \
    OMP(parallel num_threads(size) reduction(+ : sum))                                             \
    sum += scramble(omp_get_thread_num());                                                         \
    (sums)[size] = sum;                                                                            \
  }

int main(void) {
  uint64_t generic[LIMIT + 1] = {0}, guarded[LIMIT + 1] = {0}, expected = 0;
  int limit = LIMIT;
#pragma omp target teams num_teams(1) thread_limit(limit)
  {
    stay_generic();
    REDUCE_AT_EVERY_SIZE(generic)
  }
#pragma omp target teams num_teams(1) thread_limit(limit)
  {
    REDUCE_AT_EVERY_SIZE(guarded)
  }
  for (int size = 1; size <= LIMIT; size++) {
    CASE("%d threads", size);
    expected += scramble(size - 1);
    EXPECT_EQ(generic[size], expected + size);
    EXPECT_EQ(guarded[size], expected + size);
  }
  return verdict();
}
