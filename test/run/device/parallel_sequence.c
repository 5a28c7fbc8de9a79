// RUN: %compile && %t
// Each of a kernel's parallel regions gets the threads that its own clauses ask for, and a worker
// that sat one region out is there for the next.
#include "offload.h"

enum { TEAMS = 3, LIMIT = 200, REGIONS = 12 };

typedef struct {
  int threads;
  bool condition;
} Region;

static Region regions[REGIONS] = {
    {LIMIT, true},         {1, true},  {WARP_SIZE + 1, true}, {LIMIT, false},
    {WARP_SIZE - 1, true}, {2, true},  {WARP_SIZE, true},     {7, false},
    {LIMIT - 1, true},     {97, true}, {LIMIT + 50, true},    {3, true}};

typedef struct {
  int arrivals[REGIONS][LIMIT];
} Team;

static int expected_size(Region region) {
  return !region.condition ? 1 : region.threads < LIMIT ? region.threads : LIMIT;
}

static void arrive(int *arrivals, Region region) {
  DEVICE_EXPECT(omp_get_num_threads() == expected_size(region));
  increment(&arrivals[omp_get_thread_num()]);
}

// Two outlined functions take turns, so the workers must look at which one they were given.
#define RUN_REGIONS(team)                                                                          \
  for (int r = 0; r < REGIONS; r += 2) {                                                           \
    OMP(parallel num_threads(regions[r].threads) if (regions[r].condition))                        \
    arrive((team).arrivals[r], regions[r]);                                                        \
    OMP(parallel num_threads(regions[r + 1].threads) if (regions[r + 1].condition))                \
    arrive((team).arrivals[r + 1], regions[r + 1]);                                                \
  }

static void expect_arrivals(const Team *teams, const char *kernel) {
  for (int t = 0; t < TEAMS; t++)
    for (int r = 0; r < REGIONS; r++)
      for (int thread = 0; thread < LIMIT; thread++) {
        CASE("%s, team %d, region %d, thread %d", kernel, t, r, thread);
        EXPECT_EQ(teams[t].arrivals[r][thread], thread < expected_size(regions[r]));
      }
}

int main(void) {
  static Team generic[TEAMS], guarded[TEAMS];
  int limit = LIMIT;
#pragma omp target teams num_teams(TEAMS) thread_limit(limit)
  {
    stay_generic();
    RUN_REGIONS(generic[omp_get_team_num()])
  }
  expect_arrivals(generic, "generic");

#pragma omp target teams num_teams(TEAMS) thread_limit(limit)
  {RUN_REGIONS(guarded[omp_get_team_num()])} expect_arrivals(guarded, "guarded");

  for (int condition = 0; condition < 2; condition++) {
    CASE("SPMD, if(%d)", condition);
    int arrivals[LIMIT] = {0};
    Region region = {40, condition};
#pragma omp target parallel num_threads(region.threads) if (parallel : condition)
    arrive(arrivals, region);
    for (int thread = 0; thread < LIMIT; thread++)
      EXPECT_EQ(arrivals[thread], thread < expected_size(region));
  }
  return verdict();
}
