// Locks and critical sections, which exclude all threads of the device.
//
// A lock is one word: its owner above, and how many times the owner has set it below.
#include "identity.h"

enum { DEPTH_BITS = 16 };

INLINE uint64_t owner_of(uint64_t word) { return word >> DEPTH_BITS; }

// Returns 0 if it has taken the lock, or else what it found there.
INLINE uint64_t try_lock(uint64_t *lock, uint16_t depth) {
  forbid_guarding();
  uint64_t found = gpu_load(lock, SCOPE_DEVICE);
  if (!found && gpu_compare_exchange(lock, &found, identity() << DEPTH_BITS | depth, SCOPE_DEVICE))
    gpu_fence(SCOPE_DEVICE);
  return found;
}

INLINE void wait_for_owner(uint64_t word, enum ferry_fault if_in_lockstep) {
  if (is_in_lockstep_with(owner_of(word)))
    fault(if_in_lockstep);
  gpu_pause();
}

// Lanes that come together for one lock are bound to meet that fault. Asking first makes it so on
// the simulator too, which may run one lane through before it starts the next.
INLINE void refuse_rival_lanes(uint64_t *lock, enum ferry_fault why) {
  if (GPU_IS_LOCKSTEP &&
      __gpu_match_any_u64(__gpu_lane_mask(), (uintptr_t)lock) != 1ull << gpu_lane())
    fault(why);
}

static void acquire(uint64_t *lock) {
  for (uint64_t found; (found = try_lock(lock, 1));)
    wait_for_owner(found, FERRY_FAULT_LOCKSTEP_LOCK);
}

ENTRY void omp_set_lock(uint64_t *lock) {
  refuse_rival_lanes(lock, FERRY_FAULT_LOCKSTEP_LOCK);
  acquire(lock);
}

void omp_unset_lock(uint64_t *lock) {
  forbid_guarding();
  gpu_fence(SCOPE_DEVICE);
  gpu_store(lock, 0, SCOPE_DEVICE);
}

int omp_test_lock(uint64_t *lock) { return !try_lock(lock, 1); }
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

// The guard of a function's `static` variable is a lock of depth 0, since compiled code takes any
// value in its first byte to mean that the variable is ready. Clang uses guards only on amdgcn.
enum { GUARD_READY = 1 };

ENTRY int __cxa_guard_acquire(__gpu_global uint64_t *guard) {
  refuse_rival_lanes((uint64_t *)guard, FERRY_FAULT_LOCKSTEP_STATIC);
  uint64_t found;
  while ((found = try_lock((uint64_t *)guard, 0)) > GUARD_READY)
    wait_for_owner(found, FERRY_FAULT_LOCKSTEP_STATIC);
  gpu_fence(SCOPE_DEVICE);
  return !found;
}

void __cxa_guard_release(__gpu_global uint64_t *guard) {
  forbid_guarding();
  gpu_fence(SCOPE_DEVICE);
  gpu_store(guard, GUARD_READY, SCOPE_DEVICE);
}
