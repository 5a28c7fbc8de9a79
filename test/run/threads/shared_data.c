// RUN: %compile && %t
// Host threads that map the same list item share one device copy, and none of them uses it before
// it is filled or after it is freed.
#include "offload.h"

enum { THREADS = 12, ROUNDS = 40, N = 100000, STRIDE = 499 };

static uint64_t table[N];

// With no enclosing region the reference count keeps falling to 0 and rising again.
static void check_racing_maps(uint64_t seed) {
  uint64_t expected = 0;
  for (int i = 0; i < N; i++)
    table[i] = scramble(seed + i);
  for (int i = N - 1; i >= 0; i -= STRIDE)
    expected += table[i];

#pragma omp parallel num_threads(THREADS)
  for (int repeat = 0; repeat < 3; repeat++) {
    uint64_t sum = 0;
#pragma omp target teams distribute parallel for map(to : table) reduction(+ : sum)
    for (int i = N - 1; i >= 0; i -= STRIDE)
      sum += table[i];
    EXPECT_EQ(sum, expected);
  }
}

static void check_racing_counts(void) {
  int launches = 0;
#pragma omp target enter data map(to : launches)
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < THREADS * ROUNDS; i++) {
#pragma omp target enter data map(to : launches)
#pragma omp target map(launches)
    increment(&launches);
#pragma omp target exit data map(from : launches)
  }
  EXPECT_EQ(launches, 0);
#pragma omp target exit data map(from : launches)
  EXPECT_EQ(launches, THREADS * ROUNDS);
}

// Whichever thread leaves last copies out the writes of all.
static void check_last_one_out(int round) {
  int cells[THREADS] = {0};
#pragma omp parallel num_threads(THREADS)
  {
    EXPECT_EQ(omp_get_num_threads(), THREADS);
    int thread = omp_get_thread_num();
#pragma omp target map(cells)
    cells[thread] = round + thread;
  }
  for (int thread = 0; thread < THREADS; thread++)
    EXPECT_EQ(cells[thread], round + thread);
}

int main(void) {
  for (int round = 1; round <= ROUNDS; round++) {
    check_racing_maps(round);
    check_last_one_out(round);
  }
  check_racing_counts();
  return verdict();
}
