// Cancellation of parallel regions and worksharing constructs. sync.c has the protocol.
#ifndef FERRY_CANCEL_H
#define FERRY_CANCEL_H

#include "state.h"

// Whether the program has a `cancel` construct, which a barrier must know before any thread has met
// it. A constructor sets this, and is linked only along with __kmpc_cancel. The optimiser runs it,
// so either way the flag becomes a constant.
extern bool __ferry_links_cancel;

INLINE bool is_cancellable(void) { return __ferry_links_cancel && __ferry_device.cancellation; }

// Whether an active region of this team has ever cancelled something. It folds to false in a kernel
// that cannot.
extern __gpu_local bool __ferry_has_cancelled;

INLINE bool has_cancelled(void) { return __ferry_links_cancel && __ferry_has_cancelled; }

// Clang gives a thread no way out of a cancelled region at a barrier. One that should have left
// there goes on, but takes no part in any construct.
INLINE bool has_left_region(void) { return has_cancelled() && nesting().has_left; }

// The word on which the threads of a cancellable region meet.
extern __gpu_local uint32_t __ferry_meeting;
enum {
  MEETING_AT_BARRIER = 1, // these two are counts
  MEETING_AT_REDUCTION = 1 << 11,
  MEETING_PHASE = 1 << 22,
  MEETING_WORK_CANCELLED = 1 << 23,
  MEETING_REGION_CANCELLED = 1 << 24,
};

INLINE bool is_cancelled(uint32_t what) {
  return has_cancelled() && nesting().is_active && gpu_load(&__ferry_meeting, SCOPE_TEAM) & what;
}

bool __ferry_meet(uint32_t place, uint32_t size);

// Waits for all `size` threads of the region to come to the same kind of place. False if some never
// will. Lanes in lockstep must have joined before any of them spins.
INLINE bool meet(uint32_t place, uint32_t size) {
  if (GPU_IS_LOCKSTEP)
    __gpu_sync_lane(gpu_warp_lanes(size));
  return __ferry_meet(place, size);
}

// A thread that cancels skips the reduction, whose shuffles would wait for it.
INLINE bool all_reach_reduction(uint32_t size) {
  return !is_cancellable() || size == 1 || meet(MEETING_AT_REDUCTION, size);
}

#endif
