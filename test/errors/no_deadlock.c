// Waits that end on a GPU end on the simulator too.
// REQUIRES: sim
// RUN: %compile && env FERRY_SIM_DEADLOCK_SECONDS=1 %t
#include "offload.h"

// Most hosts have fewer cores, so the last team starts only if the simulator makes room for it.
enum { TEAMS = 24 };

static void teams_wait_for_later_ones(void) {
  int turn = TEAMS - 1;
#pragma omp target teams num_teams(TEAMS) thread_limit(1) map(turn)
  {
    while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != omp_get_team_num())
      ;
    __atomic_store_n(&turn, omp_get_team_num() - 1, __ATOMIC_RELEASE);
  }
  EXPECT_EQ(turn, -1);
}

// The clock makes the loop outlast the limit on a host of any speed.
static void long_loop_polls_a_flag(void) {
  int cancelled = 0;
  long steps = 0;
#pragma omp target map(cancelled, steps)
  {
    long step = 0;
    double end = omp_get_wtime() + 1.5;
    do
      step++;
    while (!__atomic_load_n(&cancelled, __ATOMIC_RELAXED) && omp_get_wtime() < end);
    steps = step;
  }
  EXPECT(steps > 0);
}

// Only the clock changes from one turn to the next.
static void wait_times_out(void) {
  int flag = 0;
#pragma omp target map(flag)
  {
    double end = omp_get_wtime() + 1.5;
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED) && omp_get_wtime() < end)
      ;
  }
}

int main(void) {
  teams_wait_for_later_ones();
  long_loop_polls_a_flag();
  wait_times_out();
  return verdict();
}
