// RUN: %compile && %t
// A thread's own variable whose address escapes is its own, and other threads can read it.
#include "offload.h"

enum { TEAMS = 3, LENGTH = 24, ROUNDS = 3 };

typedef struct {
  int *addresses[1024];
  int sums[1024];
} Team;

static void read_neighbour(Team *team, int round) {
  int thread = omp_get_thread_num(), size = omp_get_num_threads();
  int mine[LENGTH];
  for (int i = 0; i < LENGTH; i++)
    mine[i] = thread + round + omp_get_team_num();
  team->addresses[thread] = mine;
#pragma omp barrier
  for (int i = 0; i < LENGTH; i++)
    team->sums[thread] += team->addresses[(thread + 1) % size][i];
#pragma omp barrier
  team->addresses[thread] = NULL;
}

static void check(Mode mode, int size) {
  CASE("%s, %d threads", mode_name(mode), size);
  Team teams[TEAMS] = {0};
  IN_PARALLEL(mode, TEAMS, size, , {
    for (int round = 0; round < ROUNDS; round++)
      read_neighbour(&teams[omp_get_team_num()], round);
  });
  for (int team = 0; team < TEAMS; team++)
    for (int thread = 0; thread < size; thread++) {
      int expected = 0;
      for (int round = 0; round < ROUNDS; round++)
        expected += LENGTH * ((thread + 1) % size + round + team);
      EXPECT_EQ(teams[team].sums[thread], expected);
    }
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++) {
    for (int k = 0; k < COUNT(TEAM_SIZES); k++)
      check(mode, TEAM_SIZES[k]);
    check(mode, largest_team(mode));
  }
  return verdict();
}
