// RUN: %compile && %t
// Variables of the sequential part that a parallel region uses are shared by the team and by no
// other team, whether or not they fit in team-shared memory, and whether or not OpenMPOpt has made
// all threads run that part.
#include "Inputs/shared_array.h"

// 320 KB is more team-shared memory than any GPU has.
enum { TEAMS = 6, SMALL = 3, MEDIUM = 500, LARGE = 40000 };

#define CHECK_ARRAY(length, prologue)                                                              \
  do {                                                                                             \
    CASE("%s %s", #length, #prologue);                                                             \
    uint64_t sums[TEAMS] = {0};                                                                    \
    OMP(target teams num_teams(TEAMS)) {                                                           \
      prologue;                                                                                    \
      char odd_size[3] = {1, 2, 3};                                                                \
      uint64_t cells[length];                                                                      \
      DEVICE_EXPECT((uintptr_t)cells % _Alignof(uint64_t) == 0);                                   \
      sums[omp_get_team_num()] = fill_and_sum(cells, length, omp_get_team_num());                  \
      OMP(parallel) DEVICE_EXPECT(odd_size[0] == 1 && odd_size[2] == 3);                           \
    }                                                                                              \
    for (int team = 0; team < TEAMS; team++)                                                       \
      EXPECT_EQ(sums[team], expected_sum(team, length));                                           \
  } while (0)

int main(void) {
  // Memory that overflowed and was never freed would run out over the repeats.
  for (int repeat = 0; repeat < 20; repeat++) {
    CHECK_ARRAY(SMALL, stay_generic());
    CHECK_ARRAY(MEDIUM, stay_generic());
    CHECK_ARRAY(LARGE, stay_generic());
    CHECK_ARRAY(SMALL, );
    CHECK_ARRAY(MEDIUM, );
    CHECK_ARRAY(LARGE, );
  }
  return verdict();
}
