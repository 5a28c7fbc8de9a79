#pragma once

#include "offload.h"

typedef struct {
  int teams, threads, arrivals;
} Geometry;

static inline void observe(Geometry *seen) {
  increment(&seen->arrivals);
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
    seen->teams = omp_get_num_teams();
    seen->threads = omp_get_num_threads();
  }
}

// Checks the geometry against what was asked for and against the threads that did run.
static inline void expect_geometry(Geometry *seen, int teams, int threads) {
  EXPECT_EQ(seen->teams, teams);
  EXPECT_EQ(seen->threads, threads);
  EXPECT_EQ(seen->arrivals, teams * threads);
  *seen = (Geometry){0};
}

#define CHECK_GEOMETRY(teams_clauses, parallel_clauses, league, threads)                           \
  do {                                                                                             \
    Geometry seen = {0};                                                                           \
    CASE("SPMD, %s %s", #teams_clauses, #parallel_clauses);                                        \
    OMP(target teams teams_clauses)                                                                \
    OMP(parallel parallel_clauses) observe(&seen);                                                 \
    expect_geometry(&seen, league, threads);                                                       \
                                                                                                   \
    CASE("generic, %s %s", #teams_clauses, #parallel_clauses);                                     \
    OMP(target teams teams_clauses) {                                                              \
      stay_generic();                                                                              \
      OMP(parallel parallel_clauses) observe(&seen);                                               \
    }                                                                                              \
    expect_geometry(&seen, league, threads);                                                       \
  } while (0)
