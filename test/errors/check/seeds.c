// A seed changes the order of lanes, warps and teams, and the same seed gives the same order on any
// number of cores. So it replays the failure of a program that counts on an order.
// REQUIRES: sim
// RUN: %compile && env FERRY_CHECK=0 %t
// RUN: env FERRY_CHECK=0 FERRY_SIM_SEED=1 not %t > %t.first
// RUN: env FERRY_CHECK=0 FERRY_SIM_SEED=1 "OMP_PLACES=threads(1)" not %t > %t.again
// RUN: env FERRY_CHECK=0 FERRY_SIM_SEED=2 not %t > %t.other
// RUN: cmp %t.first %t.again
// RUN: not cmp %t.first %t.other
// RUN: FileCheck %s < %t.first
// CHECK: lanes shuffled, warps shuffled, teams shuffled, teams interleaved
#include "errors.h"

enum { TEAMS = 12, THREADS = 4 * WARP_SIZE, TURNS = 2 };

static int tickets[TEAMS][THREADS][TURNS];

int main(void) {
  int next = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(tickets, next)
#pragma omp parallel
  for (int turn = 0; turn < TURNS; turn++)
    tickets[omp_get_team_num()][omp_get_thread_num()][turn] =
        __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
  EXPECT_EQ(next, TEAMS * THREADS * TURNS);

  bool lanes = false, warps = false, teams = false, interleaves = false;
  for (int team = 0; team < TEAMS; team++) {
    int first = next, last = 0;
    for (int thread = 0; thread < THREADS; thread++) {
      printf("%d ", tickets[team][thread][0]);
      first = tickets[team][thread][0] < first ? tickets[team][thread][0] : first;
      last = tickets[team][thread][1] > last ? tickets[team][thread][1] : last;
    }
    lanes |= tickets[team][1][0] < tickets[team][0][0];
    warps |= tickets[team][WARP_SIZE][0] < tickets[team][0][0];
    teams |= team >= TEAMS / 2 && last < tickets[team - TEAMS / 2][0][0];
    interleaves |= last - first >= THREADS * TURNS;
  }
  printf("\nlanes %s, warps %s, teams %s, teams %s\n", lanes ? "shuffled" : "in order",
         warps ? "shuffled" : "in order", teams ? "shuffled" : "in order",
         interleaves ? "interleaved" : "apart");
  return verdict() || lanes || warps;
}
