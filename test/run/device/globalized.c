// RUN: %compile && %t
// Variables of the sequential part that a parallel region uses are shared by the team and by no
// other team, whether or not they fit in team-shared memory.
#include "offload.h"

// 320 KB is more team-shared memory than any GPU has.
enum { TEAMS = 6, SMALL = 3, MEDIUM = 500, LARGE = 40000, DEPTH = 5 };

static uint64_t value_of(int team, int i) { return scramble((uint64_t)team << 32 | i); }

static uint64_t expected_sum(int team, int n) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += value_of(team, i);
  return sum;
}

static uint64_t fill_and_sum(uint64_t *cells, int n, int team) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    cells[i] = value_of(team, i);
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += cells[i];
  return sum;
}

// Each level's array must survive the levels below, which run out of team-shared memory.
static uint64_t recurse(int depth, int team) {
  uint64_t cells[MEDIUM];
  uint64_t sum = fill_and_sum(cells, MEDIUM, team + depth);
  if (depth > 0)
    sum += recurse(depth - 1, team);
  for (int i = 0; i < MEDIUM; i++)
    DEVICE_EXPECT(cells[i] == value_of(team + depth, i));
  return sum;
}

#define CHECK_ARRAY(length)                                                                        \
  do {                                                                                             \
    CASE("%s", #length);                                                                           \
    uint64_t sums[TEAMS] = {0};                                                                    \
    OMP(target teams num_teams(TEAMS)) {                                                           \
      stay_generic();                                                                              \
      char odd_size[3] = {1, 2, 3};                                                                \
      uint64_t cells[length];                                                                      \
      DEVICE_EXPECT((uintptr_t)cells % _Alignof(uint64_t) == 0);                                   \
      sums[omp_get_team_num()] = fill_and_sum(cells, length, omp_get_team_num());                  \
      OMP(parallel) DEVICE_EXPECT(odd_size[0] == 1 && odd_size[2] == 3);                           \
    }                                                                                              \
    for (int team = 0; team < TEAMS; team++)                                                       \
      EXPECT_EQ(sums[team], expected_sum(team, length));                                           \
  } while (0)

static void check_recursion(int depth) {
  CASE("recursion");
  uint64_t sums[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS)
  sums[omp_get_team_num()] = recurse(depth, omp_get_team_num());
  for (int team = 0; team < TEAMS; team++) {
    uint64_t expected = 0;
    for (int level = 0; level <= depth; level++)
      expected += expected_sum(team + level, MEDIUM);
    EXPECT_EQ(sums[team], expected);
  }
}

int main(void) {
  // Memory that overflowed and was never freed would run out over the repeats.
  for (int repeat = 0; repeat < 20; repeat++) {
    CHECK_ARRAY(SMALL);
    CHECK_ARRAY(MEDIUM);
    CHECK_ARRAY(LARGE);
    check_recursion(DEPTH);
  }
  return verdict();
}
