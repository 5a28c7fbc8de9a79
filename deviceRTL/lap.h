// A kernel that is timed notes its own start and end; see hostrt/core/stopwatch.c.
#ifndef FERRY_LAP_H
#define FERRY_LAP_H

#include "state.h"

INLINE struct ferry_lap *lap(void) { return &workspace()->laps[launch().serial % FERRY_LAPS]; }

// Teams start in the order of their numbers.
INLINE void start_lap(void) {
  if (launch().is_timed && gpu_team() == 0 && gpu_thread() == 0)
    gpu_store(&lap()->begin, __builtin_readsteadycounter(), SCOPE_DEVICE);
}

// 0 unless this thread is to note the end of its team, all of whose threads it has seen finish.
INLINE uint64_t team_end_time(void) {
  return launch().is_timed && is_initial_thread() ? __builtin_readsteadycounter() : 0;
}

// This comes after the signal to the host, whose fence would wait for it.
INLINE void end_lap(uint64_t time) {
  if (time)
    __scoped_atomic_fetch_max(&lap()->end, time, __ATOMIC_RELAXED, SCOPE_DEVICE);
}

#endif
