// RUN: %compile && %t
// A team runs its sequential part once, and data flows from it to the workers and back: in generic
// mode, and in a kernel that OpenMPOpt turns into SPMD at -O2 by guarding that part.
#include "offload.h"

enum { TEAMS = 5, THREADS = 70 };

typedef struct {
  int before, after, sum;
  int cells[THREADS];
} Team;

#define TEAM_BODY(league)                                                                          \
  Team *team = (league) + omp_get_team_num();                                                      \
  int offset = 1000 * omp_get_team_num() + ++team->before;                                         \
  OMP(parallel for)                                                                                \
  for (int i = 0; i < THREADS; i++)                                                                \
    team->cells[i] += offset + i;                                                                  \
  for (int i = 0; i < THREADS; i++)                                                                \
    team->sum += team->cells[i];                                                                   \
  team->after++

static void expect_results(const Team *teams) {
  for (int t = 0; t < TEAMS; t++) {
    EXPECT_EQ(teams[t].before, 1);
    EXPECT_EQ(teams[t].after, 1);
    int sum = 0;
    for (int i = 0; i < THREADS; i++) {
      EXPECT_EQ(teams[t].cells[i], 1000 * t + 1 + i);
      sum += teams[t].cells[i];
    }
    EXPECT_EQ(teams[t].sum, sum);
  }
}

int main(void) {
  static Team generic[TEAMS], guarded[TEAMS];

  CASE("generic");
#pragma omp target teams num_teams(TEAMS)
  {
    stay_generic();
    TEAM_BODY(generic);
  }
  expect_results(generic);

  CASE("guarded");
#pragma omp target teams num_teams(TEAMS)
  {
    TEAM_BODY(guarded);
  }
  expect_results(guarded);

  CASE("no parallel region");
  int runs = 0;
#pragma omp target map(runs)
  increment(&runs);
  EXPECT_EQ(runs, 1);
  return verdict();
}
