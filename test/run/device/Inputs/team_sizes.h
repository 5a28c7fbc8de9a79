// Runs the test's reduction at every team size in both modes, against a serial reference.
#pragma once

#include "offload.h"

// Unoptimised code can need so many registers that a real GPU lowers the thread limit.
#ifndef LAUNCHABLE_THREADS
#define LAUNCHABLE_THREADS 1024
#endif

// The variables are 8 and 4 bytes wide, so both shuffles carry them.
typedef struct {
  uint64_t sum;
  int count;
} Result;

// The test defines this. Each thread adds contribution() to the sum and 1 to the count.
static Result reduce(Mode mode, int teams, int size);

static inline uint64_t contribution(void) {
  return scramble(omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num());
}

static inline void check_every_team_size(int teams) {
  for (Mode mode = 0; mode < MODES; mode++)
    for (int size = 1; size <= largest_team(mode) && size <= LAUNCHABLE_THREADS; size++) {
      CASE("%s, %d teams of %d", mode_name(mode), teams, size);
      uint64_t sum = 0;
      for (int i = 0; i < teams * size; i++)
        sum += scramble(i);
      Result result = reduce(mode, teams, size);
      EXPECT_EQ(result.count, teams * size);
      EXPECT_EQ(result.sum, sum);
    }
}
