// Telling threads apart across the device.
#ifndef FERRY_IDENTITY_H
#define FERRY_IDENTITY_H

#include "state.h"

// Never 0, and different for each thread of each kernel that is running.
INLINE uint64_t identity(void) {
  uint64_t team = (1ull << 31 | gpu_team()) * FERRY_QUEUES + launch().queue;
  return team * GPU_MAX_THREADS + gpu_thread();
}

// While one lane of a wave in lockstep spins, the others do not run.
INLINE bool is_in_lockstep_with(uint64_t thread) {
  return GPU_IS_LOCKSTEP && thread / gpu_warp_size() == identity() / gpu_warp_size();
}

#endif
