// RUN: %compile -Xarch_device -mllvm=-openmp-opt-shared-limit=0 \
// RUN:   -Xoffload-linker -mllvm=-openmp-opt-shared-limit=0 && %t
// Each level of a recursion has its own globalized array, which survives the levels below it.
// Without the flags, OpenMPOpt gives all levels one array before the runtime is asked.
#include "Inputs/shared_array.h"

enum { TEAMS = 6, LENGTH = 100, MAX_DEPTH = 5 };

static uint64_t recurse(int depth, int team) {
  uint64_t cells[LENGTH];
  uint64_t sum = fill_and_sum(cells, LENGTH, team + depth);
  if (depth > 0)
    sum += recurse(depth - 1, team);
  for (int i = 0; i < LENGTH; i++)
    DEVICE_EXPECT(cells[i] == value_of(team + depth, i));
  return sum;
}

static void check_recursion(int depth) {
  CASE("depth %d", depth);
  uint64_t sums[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS)
  {
    stay_generic(); // ptxas 13.0 lets a warp diverge at an aligned barrier in a recursive function
    sums[omp_get_team_num()] = recurse(depth, omp_get_team_num());
  }
  for (int team = 0; team < TEAMS; team++) {
    uint64_t expected = 0;
    for (int level = 0; level <= depth; level++)
      expected += expected_sum(team + level, LENGTH);
    EXPECT_EQ(sums[team], expected);
  }
}

int main(void) {
  // The deeper ones run out of team-shared memory on the way down.
  for (int depth = 0; depth <= MAX_DEPTH; depth++)
    check_recursion(depth);
  return verdict();
}
