// Locks and critical sections, which exclude all threads of the device.
//
// A lock is one word: its owner above, and how many times the owner has set it below.
#include "state.h"

enum { DEPTH_BITS = 16, THREAD_BITS = 10 };

// Never 0, and different for each thread of each kernel that is running.
INLINE uint64_t identity(void) {
  uint64_t team = (1ull << 31 | gpu_team()) * FERRY_QUEUES + launch().queue;
  return team << THREAD_BITS | gpu_thread();
}

INLINE uint64_t owner_of(uint64_t word) { return word >> DEPTH_BITS; }

// Returns 0 if it has taken the lock, or else what it found there.
INLINE uint64_t try_lock(uint64_t *lock) {
  forbid_guarding();
  uint64_t found = gpu_load(lock, SCOPE_DEVICE);
  if (!found && gpu_compare_exchange(lock, &found, identity() << DEPTH_BITS | 1, SCOPE_DEVICE))
    gpu_fence(SCOPE_DEVICE);
  return found;
}

// While one lane of a wave in lockstep spins, the others do not run.
static void acquire(uint64_t *lock) {
  for (uint64_t found = try_lock(lock); found; found = try_lock(lock)) {
    if (GPU_IS_LOCKSTEP && owner_of(found) / gpu_warp_size() == identity() / gpu_warp_size())
      fault(FERRY_FAULT_LOCKSTEP_LOCK);
    gpu_pause();
  }
}

// Lanes that come together for one lock are bound to meet that fate. Asking first makes it so on
// the simulator too, which may run one lane through before it starts the next.
ENTRY void omp_set_lock(uint64_t *lock) {
  if (GPU_IS_LOCKSTEP &&
      __gpu_match_any_u64(__gpu_lane_mask(), (uintptr_t)lock) != 1ull << gpu_lane())
    fault(FERRY_FAULT_LOCKSTEP_LOCK);
  acquire(lock);
}

void omp_unset_lock(uint64_t *lock) {
  forbid_guarding();
  gpu_fence(SCOPE_DEVICE);
  gpu_store(lock, 0, SCOPE_DEVICE);
}

int omp_test_lock(uint64_t *lock) { return !try_lock(lock); }
void omp_init_lock(uint64_t *lock) { *lock = 0; }
void omp_init_lock_with_hint(uint64_t *lock, int hint) { *lock = 0; }
void omp_destroy_lock(uint64_t *lock) {}

// Returns the new depth if the caller owns the lock, or else 0.
INLINE int deepen(uint64_t *lock, int change) {
  uint64_t word = gpu_load(lock, SCOPE_DEVICE);
  if (owner_of(word) != identity())
    return 0;
  gpu_store(lock, word + change, SCOPE_DEVICE);
  return (uint16_t)(word + change);
}

ENTRY void omp_set_nest_lock(uint64_t *lock) {
  if (!deepen(lock, 1))
    omp_set_lock(lock);
}

void omp_unset_nest_lock(uint64_t *lock) {
  if (!deepen(lock, -1))
    omp_unset_lock(lock);
}

int omp_test_nest_lock(uint64_t *lock) { return deepen(lock, 1) ?: omp_test_lock(lock); }
void omp_init_nest_lock(uint64_t *lock) { *lock = 0; }
void omp_init_nest_lock_with_hint(uint64_t *lock, int hint) { *lock = 0; }
void omp_destroy_nest_lock(uint64_t *lock) {}

// Clang lets the lanes of a warp into a critical section one by one, with the two calls below and a
// loop over the team's threads.
void __kmpc_critical(ident_t *loc, int32_t gtid, uint64_t *name) { acquire(name); }
void __kmpc_critical_with_hint(ident_t *loc, int32_t gtid, uint64_t *name, int32_t hint) {
  acquire(name);
}
void __kmpc_end_critical(ident_t *loc, int32_t gtid, uint64_t *name) { omp_unset_lock(name); }

ENTRY uint64_t __kmpc_warp_active_thread_mask(void) {
  gpu_store(&__ferry_has_met_critical, true, SCOPE_TEAM);
  return __gpu_lane_mask();
}

ENTRY void __kmpc_syncwarp(uint64_t lanes) { __gpu_sync_lane(lanes); }
