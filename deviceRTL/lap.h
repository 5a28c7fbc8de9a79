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

// The caller has seen every thread of its team finish.
INLINE void end_lap(void) {
  if (launch().is_timed && is_initial_thread())
    __scoped_atomic_fetch_max(&lap()->end, __builtin_readsteadycounter(), __ATOMIC_RELAXED,
                              SCOPE_DEVICE);
}

#endif
