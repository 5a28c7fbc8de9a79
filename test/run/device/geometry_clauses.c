// RUN: %compile && %t
// num_teams, thread_limit and num_threads hold, as constants and as run-time values.
#include "Inputs/geometry.h"

static void check_values(int teams, int limit, int threads) {
  CHECK_GEOMETRY(num_teams(teams) thread_limit(limit), , teams, limit);
  CHECK_GEOMETRY(num_teams(teams) thread_limit(limit), num_threads(threads), teams,
                 threads < limit ? threads : limit);
}

static void check_constants(void) {
  CHECK_GEOMETRY(num_teams(3), num_threads(37), 3, 37);

  // A constant limit caps the whole kernel, so in generic mode the main thread's warp counts.
  Geometry seen = {0};
  CASE("SPMD, constant limit");
#pragma omp target teams num_teams(2) thread_limit(512)
#pragma omp parallel
  observe(&seen);
  expect_geometry(&seen, 2, 512);

  CASE("generic, constant limit");
#pragma omp target teams num_teams(2) thread_limit(512)
  {
    stay_generic();
#pragma omp parallel
    observe(&seen);
  }
  expect_geometry(&seen, 2, 512 - WARP_SIZE);
}

// The runtime sizes a launch by the trip count only where the clauses leave it free to.
static void check_short_loop(int teams, int threads) {
  CASE("a loop of one iteration");
  Geometry seen = {0};
#pragma omp target teams distribute parallel for num_teams(teams) num_threads(threads)
  for (int i = 0; i < 1; i++)
    observe(&seen);
  EXPECT_EQ(seen.teams, teams);
  EXPECT_EQ(seen.threads, threads);
}

static void check_limit_beyond_hardware(int limit) {
  for (Mode mode = 0; mode < MODES; mode++) {
    CASE("%s, thread_limit(%d)", mode_name(mode), limit);
    Geometry seen = {0};
    IN_PARALLEL(mode, 2, limit, , observe(&seen));
    expect_geometry(&seen, 2, largest_team(mode));
  }
}

int main(void) {
  check_values(1, 1, 1);
  check_values(5, 100, 33);
  check_values(130, 7, 64);
  check_values(2, 900, 899);
  check_constants();
  check_short_loop(9, 70);
  check_limit_beyond_hardware(5000);
  return verdict();
}
