// RUN: %compile -fopenmp-offload-mandatory && %t
// A shuffle reads the lane `delta` above within a segment of `width` lanes, in teams of every size.
#include "offload.h"

int32_t __kmpc_shuffle_int32(int32_t value, int16_t delta, int16_t width);
int64_t __kmpc_shuffle_int64(int64_t value, int16_t delta, int16_t width);

static void check(Mode mode, int size, int delta, int width) {
  CASE("%s, %d threads, delta %d, width %d", mode_name(mode), size, delta, width);
  int32_t narrow[1024] = {0};
  int64_t wide[1024] = {0};
  IN_PARALLEL(mode, 1, size, , {
    int thread = omp_get_thread_num();
    narrow[thread] = __kmpc_shuffle_int32(scramble(thread), delta, width);
    wide[thread] = __kmpc_shuffle_int64(scramble(thread), delta, width);
  });
  for (int thread = 0; thread < size; thread++) {
    int source = thread % width + delta < width ? thread + delta : thread;
    // What a lane reads from beyond the end of the team is undefined.
    if (source >= size)
      continue;
    EXPECT_EQ(narrow[thread], (int32_t)scramble(source));
    EXPECT_EQ(wide[thread], (int64_t)scramble(source));
  }
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++) {
    // A delta below the number of lanes in the last warp moves a value within that warp too.
    for (int size = 1; size <= largest_team(mode); size++)
      check(mode, size, 1 + scramble(size) % ((size - 1) % WARP_SIZE ?: 1), WARP_SIZE);
    for (int width = 2; width <= WARP_SIZE; width *= 2)
      for (int delta = 0; delta < width; delta++)
        check(mode, 2 * WARP_SIZE + 19, delta, width);
  }
  return verdict();
}
