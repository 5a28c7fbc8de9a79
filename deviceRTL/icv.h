// The internal control variables that device code can change.
#ifndef FERRY_ICV_H
#define FERRY_ICV_H

#include "state.h"

// The values of omp_sched_t.
enum schedule_kind {
  SCHEDULE_STATIC = 1,
  SCHEDULE_DYNAMIC = 2,
  SCHEDULE_GUIDED = 3,
  SCHEDULE_AUTO = 4,
};
#define SCHEDULE_MONOTONIC 0x80000000u

// Exactly one word, which the optimiser follows better than a struct with padding.
struct icvs {
  uint64_t chunk : 32;
  uint64_t num_threads : 11; // 0: as many as the thread limit allows
  uint64_t schedule : 3;
  uint64_t monotonic : 1;
  uint64_t max_active_levels : 1;
  uint64_t in_task : 1;
  uint64_t in_final : 1;
  uint64_t allocator : 14; // 0: the default one
};

// Chunks of one give neighbouring lanes neighbouring elements.
#define DEFAULT_ICVS                                                                               \
  ((struct icvs){.chunk = 1, .schedule = SCHEDULE_STATIC, .max_active_levels = 1})

// The per-thread copies are always up to date. The flag exists for the optimiser: in a kernel that
// calls no setter it folds to false, and the copies are deleted.
extern __gpu_local bool __ferry_icvs_changed;
extern __gpu_local struct icvs __ferry_own_icvs[GPU_MAX_THREADS];

INLINE struct icvs icvs(void) {
  return __ferry_icvs_changed ? __ferry_own_icvs[gpu_thread()] : DEFAULT_ICVS;
}

INLINE void set_icvs(struct icvs value) { __ferry_own_icvs[gpu_thread()] = value; }

INLINE __gpu_local struct icvs *icvs_to_change(void) {
  gpu_store(&__ferry_icvs_changed, true, SCOPE_TEAM);
  return &__ferry_own_icvs[gpu_thread()];
}

// The threads of a new region start with the variables of the task that meets it.
INLINE struct icvs inherited(struct icvs outer) {
  outer.in_task = outer.in_final = false;
  return outer;
}

// The size of a region that has no num_threads clause.
INLINE uint32_t default_num_threads(void) {
  uint32_t wanted = icvs().num_threads;
  return wanted ? min(wanted, thread_limit()) : thread_limit();
}

#endif
