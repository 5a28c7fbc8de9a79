// The sweep of loops.h for worksharing loops in one team, in both modes.
#pragma once

#include "loops.h"

// The test defines this; every thread of the team calls it.
static void share_out(Loop loop, Visit *visits);

#define TEAM_LOOP(clauses)                                                                         \
  do {                                                                                             \
    int order = 0;                                                                                 \
    RUN_LOOP(for clauses, order++);                                                                \
  } while (0)

static void run(Loop loop, Visit *visits) {
  int threads = loop.threads;
  IN_PARALLEL(loop.mode, 1, threads, , share_out(loop, visits));
}

static inline void sweep_team(int kind, bool chunked) {
  for (Mode mode = 0; mode < MODES; mode++)
    sweep(kind, mode, 1, chunked);
}
