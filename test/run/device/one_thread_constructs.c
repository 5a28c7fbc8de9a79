// RUN: %compile && %t
// single, master, masked and each section run once, on the thread that they name if they name one.
#include "offload.h"

enum { ROUNDS = 4, SECTIONS = 3 };

typedef struct {
  int single, single_nowait, master, masked, masked_by_filter, masked_by_nobody;
  int sections[SECTIONS];
} Runs;

static void run_on(int *runs, int thread) {
  DEVICE_EXPECT(omp_get_thread_num() == thread);
  increment(runs);
}

static void run_constructs(Runs *runs) {
  int size = omp_get_num_threads();
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp single
    runs->single++;
    DEVICE_EXPECT(runs->single == round + 1);
#pragma omp single nowait
    increment(&runs->single_nowait);
#pragma omp master
    run_on(&runs->master, 0);
#pragma omp masked
    run_on(&runs->masked, 0);
#pragma omp masked filter(size - 1)
    run_on(&runs->masked_by_filter, size - 1);
#pragma omp masked filter(size)
    increment(&runs->masked_by_nobody);
#pragma omp sections
    {
      increment(&runs->sections[0]);
#pragma omp section
      increment(&runs->sections[1]);
#pragma omp section
      increment(&runs->sections[2]);
    }
  }
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++)
    for (int k = 0; k < COUNT(TEAM_SIZES); k++) {
      int size = TEAM_SIZES[k];
      CASE("%s, %d threads", mode_name(mode), size);
      Runs runs = {0};
      IN_PARALLEL(mode, 1, size, , run_constructs(&runs));
      EXPECT_EQ(runs.single, ROUNDS);
      EXPECT_EQ(runs.single_nowait, ROUNDS);
      EXPECT_EQ(runs.master, ROUNDS);
      EXPECT_EQ(runs.masked, ROUNDS);
      EXPECT_EQ(runs.masked_by_filter, ROUNDS);
      EXPECT_EQ(runs.masked_by_nobody, 0);
      for (int s = 0; s < SECTIONS; s++)
        EXPECT_EQ(runs.sections[s], ROUNDS);
    }
  return verdict();
}
