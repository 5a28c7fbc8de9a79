// RUN: %compile && %t
// A barrier waits for exactly the region's threads and publishes their writes, also when the
// region leaves some of the team's threads, or some lanes of a warp, idle.
#include "offload.h"

enum { TEAMS = 2, LIMIT = 256, ROUNDS = 5 };

// Passes every value ROUNDS places round a ring.
static void rotate(int *ring) {
  int thread = omp_get_thread_num(), size = omp_get_num_threads();
  ring[thread] = thread;
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp barrier
    int value = ring[(thread + 1) % size];
#pragma omp barrier
    ring[thread] = value;
  }
  // The barriers that end these loops must hold too.
  for (int round = 0; round < 2; round++) {
#pragma omp for schedule(static, 1)
    for (int i = 0; i < size; i++)
      ring[i] += 1000;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < size; i++)
      ring[size - 1 - i] *= 2;
  }
}

static void expect_rotated(int rings[TEAMS][LIMIT], const char *kernel, int size) {
  CASE("%s, %d threads", kernel, size);
  for (int team = 0; team < TEAMS; team++)
    for (int i = 0; i < LIMIT; i++) {
      EXPECT_EQ(rings[team][i], i < size ? 4 * ((i + ROUNDS) % size) + 6000 : 0);
      rings[team][i] = 0;
    }
}

int main(void) {
  int rings[TEAMS][LIMIT] = {0}, limit = LIMIT;
  for (int k = 0; k < COUNT(TEAM_SIZES); k++) {
    int size = TEAM_SIZES[k];
    for (Mode mode = 0; mode < MODES; mode++) {
      IN_PARALLEL(mode, TEAMS, size, , rotate(rings[omp_get_team_num()]));
      expect_rotated(rings, mode_name(mode), size);
    }

#pragma omp target teams num_teams(TEAMS) thread_limit(limit)
    {
      stay_generic();
#pragma omp parallel num_threads(size)
      rotate(rings[omp_get_team_num()]);
    }
    expect_rotated(rings, "part of a generic team", size);

#pragma omp target teams num_teams(TEAMS) thread_limit(limit)
    {
#pragma omp parallel
      rings[omp_get_team_num()][omp_get_thread_num()] = 0;
#pragma omp parallel num_threads(size)
      rotate(rings[omp_get_team_num()]);
    }
    expect_rotated(rings, "part of a guarded team", size);
  }
  return verdict();
}
