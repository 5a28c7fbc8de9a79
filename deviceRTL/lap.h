// A kernel that is timed notes its own start and end; see hostrt/core/stopwatch.c.
#ifndef FERRY_LAP_H
#define FERRY_LAP_H

#include "state.h"

INLINE struct ferry_lap *lap(void) { return &workspace()->laps[launch().serial % FERRY_LAPS]; }

// Reading the clock and noting the latest reading add up over waves of short teams. One that
// ends before the last has started need not; but finding that out is a load, which so many of the
// last teams skip.
enum { TEAMS_THAT_MAY_END_LAST = 1024 };

INLINE uint32_t lap_mark(void) { return launch().serial + 1; }

// Teams start in the order of their numbers.
INLINE void start_lap(void) {
  if (!launch().is_timed || gpu_thread() != 0)
    return;
  if (gpu_team() == gpu_teams() - 1)
    gpu_store(&workspace()->has_started_all, lap_mark(), SCOPE_DEVICE);
  if (gpu_team() == 0)
    gpu_store(&lap()->begin, __builtin_readsteadycounter(), SCOPE_DEVICE);
}

// 0 unless this thread is to note the end of its team, all of whose threads it has seen finish.
INLINE uint64_t team_end_time(void) {
  bool may_be_last = launch().is_timed && is_initial_thread() &&
                     (gpu_teams() - gpu_team() <= TEAMS_THAT_MAY_END_LAST ||
                      gpu_load(&workspace()->has_started_all, SCOPE_DEVICE) == lap_mark());
  return may_be_last ? __builtin_readsteadycounter() : 0;
}

// This comes after the signal to the host, whose fence would wait for it.
INLINE void end_lap(uint64_t time) {
  if (time)
    __scoped_atomic_fetch_max(&lap()->end, time, __ATOMIC_RELAXED, SCOPE_DEVICE);
}

#endif
