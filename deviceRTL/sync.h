// Barriers among the threads of a region, and arrivals of teams.
#ifndef FERRY_SYNC_H
#define FERRY_SYNC_H

#include "cancel.h"

void __ferry_sync_init(void);
void __ferry_partial_barrier(uint32_t size);

void __kmpc_barrier_simple_spmd(ident_t *loc, int32_t gtid);
void __kmpc_barrier_simple_generic(ident_t *loc, int32_t gtid);

// Waits for the other threads of a region of `size`. False if it is cancelled instead.
INLINE bool region_barrier(uint32_t size) {
  if (size == 1)
    return true;
  if (is_cancellable())
    return meet(MEETING_AT_BARRIER, size);
  if (!__ferry_has_partial_regions || size == gpu_threads())
    gpu_aligned_barrier();
  else if (!gpu_try_barrier_of(size))
    __ferry_partial_barrier(size);
  return true;
}

// Counts a team in, and releases its writes. True for the last of `members`, which acquires the
// writes of all and zeroes the counter for the next kernel.
INLINE bool arrives_last(uint32_t *arrivals, uint32_t members) {
  if (gpu_count_in(arrivals) != members - 1)
    return false;
  gpu_store(arrivals, 0, SCOPE_DEVICE);
  return true;
}

#endif
