// RUN: %compile && %t
// Regions that all say `num_threads` get those threads, and their barriers hold, in a team that the
// plugin narrows to the largest of them.
#include "offload.h"

enum { TEAMS = 3, WIDE = 70, NARROW = 9 };

static void check(int limit, int wide) {
  CASE("at most %d threads", limit);
  omp_set_teams_thread_limit(limit);
  int out[TEAMS][NARROW] = {}, sizes[TEAMS][2] = {};
#pragma omp target teams num_teams(TEAMS) map(out, sizes)
  {
    int tile[WIDE];
#pragma omp parallel num_threads(WIDE)
    {
      int thread = omp_get_thread_num(), threads = omp_get_num_threads();
      tile[thread] = 100 * omp_get_team_num() + thread;
#pragma omp barrier
      int opposite = tile[threads - 1 - thread];
#pragma omp barrier
      tile[thread] = opposite;
      if (thread == 0)
        sizes[omp_get_team_num()][0] = threads;
    }
#pragma omp parallel num_threads(NARROW)
    {
      out[omp_get_team_num()][omp_get_thread_num()] = tile[omp_get_thread_num()];
      if (omp_get_thread_num() == 0)
        sizes[omp_get_team_num()][1] = omp_get_num_threads();
    }
  }
  for (int team = 0; team < TEAMS; team++) {
    EXPECT_EQ(sizes[team][0], wide);
    EXPECT_EQ(sizes[team][1], NARROW);
    for (int thread = 0; thread < NARROW; thread++)
      EXPECT_EQ(out[team][thread], 100 * team + wide - 1 - thread);
  }
}

int main(void) {
  check(100, WIDE);
  check(12, 12);
  return verdict();
}
