// RUN: %compile && %t
// Threads may be many loops apart under nowait, and each loop still hands out its own iterations.
#include "offload.h"

enum { TEAMS = 2, ROUNDS = 20, LOOPS = 3, N = 150 };

typedef int Runs[ROUNDS][LOOPS][N];

// Short and empty loops let most threads run ahead of those that got an iteration.
static int trips_of(int round, int loop) {
  return scramble(round * LOOPS + loop) % 3 * (N / 2) ?: round % 2;
}

static void run_loops(Runs runs) {
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp for schedule(dynamic, 2) nowait
    for (int i = 0; i < trips_of(round, 0); i++)
      increment(&runs[round][0][i]);
#pragma omp for schedule(guided) nowait
    for (int i = 0; i < trips_of(round, 1); i++)
      increment(&runs[round][1][i]);
#pragma omp for schedule(static) nowait
    for (int i = 0; i < trips_of(round, 2); i++)
      increment(&runs[round][2][i]);
  }
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++)
    for (int k = 0; k < COUNT(TEAM_SIZES); k++) {
      int size = TEAM_SIZES[k];
      CASE("%s, %d threads", mode_name(mode), size);
      Runs runs[TEAMS] = {0};
      IN_PARALLEL(mode, TEAMS, size, , run_loops(runs[omp_get_team_num()]));
      for (int team = 0; team < TEAMS; team++)
        for (int round = 0; round < ROUNDS; round++)
          for (int loop = 0; loop < LOOPS; loop++)
            for (int i = 0; i < N; i++)
              EXPECT_EQ(runs[team][round][loop][i], i < trips_of(round, loop));
    }
  return verdict();
}
