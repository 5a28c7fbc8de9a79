// Locks and critical sections, which exclude all threads of the device.
//
// A lock that is set is one word: its owner above, and between two marks how many times the owner
// has set it. Any other word is a free lock, so one that libomp has initialised is too.
#include "identity.h"

enum { DEPTH_BITS = 16, MARKS = 1 << (DEPTH_BITS - 1) | 1, ONCE = 2 };

INLINE bool is_set(uint64_t word) { return (word & MARKS) == MARKS; }
INLINE uint64_t owner_of(uint64_t word) { return word >> DEPTH_BITS; }

// Returns 0 if it has taken the lock, or else other than 0: a word that has its owner, if any.
INLINE uint64_t take(uint64_t *lock, uint64_t found, bool is_free, uint16_t below) {
  forbid_guarding();
  if (!is_free ||
      !gpu_compare_exchange(lock, &found, identity() << DEPTH_BITS | below, SCOPE_DEVICE))
    return found ?: ONCE;
  gpu_fence(SCOPE_DEVICE);
  return 0;
}

INLINE uint64_t try_lock(uint64_t *lock) {
  uint64_t found = gpu_load(lock, SCOPE_DEVICE);
  return take(lock, found, !is_set(found), MARKS | ONCE);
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
  for (uint64_t found; (found = try_lock(lock));)
    wait_for_owner(found, FERRY_FAULT_LOCKSTEP_LOCK);
  gpu_end_wait();
}

void omp_unset_lock(uint64_t *lock) {
  forbid_guarding();
  gpu_fence(SCOPE_DEVICE);
  gpu_store(lock, 0, SCOPE_DEVICE);
}

// Lanes in lockstep hold their locks until all have theirs, so two waves could each keep one that
// the other waits for. A wave that cannot have all at once takes them in the order of their
// addresses.
static void acquire_in_lockstep(uint64_t *lock) {
  uint64_t lanes = __gpu_lane_mask();
  bool has_failed = try_lock(lock);
  if (!__gpu_ballot(lanes, has_failed))
    return;
  if (!has_failed)
    omp_unset_lock(lock);
  int place = 0;
  for (uint64_t rest = lanes; rest; rest &= rest - 1)
    place += __gpu_shuffle_idx_u64(lanes, __builtin_ctzll(rest), (uintptr_t)lock, gpu_warp_size()) <
             (uintptr_t)lock;
  for (int turn = 0; turn < __builtin_popcountll(lanes); turn++) {
    if (turn == place)
      acquire(lock);
    __gpu_sync_lane(lanes);
  }
}

ENTRY void omp_set_lock(uint64_t *lock) {
  refuse_rival_lanes(lock, FERRY_FAULT_LOCKSTEP_LOCK);
  if (GPU_IS_LOCKSTEP)
    acquire_in_lockstep(lock);
  else
    acquire(lock);
}

int omp_test_lock(uint64_t *lock) { return !try_lock(lock); }
void omp_init_lock(uint64_t *lock) { *lock = 0; }
void omp_init_lock_with_hint(uint64_t *lock, int hint) { *lock = 0; }
void omp_destroy_lock(uint64_t *lock) {}

// Returns the new depth if the caller owns the lock, or else 0.
INLINE int deepen(uint64_t *lock, int change) {
  uint64_t word = gpu_load(lock, SCOPE_DEVICE);
  if (!is_set(word) || owner_of(word) != identity())
    return 0;
  word += change * ONCE;
  gpu_store(lock, word, SCOPE_DEVICE);
  return (uint16_t)(word & ~MARKS) / ONCE;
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

// flang-adapt gives Flang's sections such a loop, over the lanes that are still `waiting`.
ENTRY uint64_t __ferry_start_turns(void) { return __gpu_lane_mask(); }
ENTRY uint64_t __ferry_has_turn(uint64_t waiting) {
  return waiting & -waiting & 1ull << gpu_lane();
}
ENTRY uint64_t __ferry_end_turn(uint64_t waiting) {
  gpu_end_wait();
  return waiting & (waiting - 1);
}

// The guard of a function's `static` variable is a lock with nothing below its owner, since
// compiled code takes any value in its first byte to mean that the variable is ready. Clang uses
// guards only on amdgcn.
enum { GUARD_READY = 1 };

ENTRY int __cxa_guard_acquire(__gpu_global uint64_t *guard) {
  refuse_rival_lanes((uint64_t *)guard, FERRY_FAULT_LOCKSTEP_STATIC);
  uint64_t found;
  while (found = gpu_load(guard, SCOPE_DEVICE),
         (found = take((uint64_t *)guard, found, !found, 0)) > GUARD_READY)
    wait_for_owner(found, FERRY_FAULT_LOCKSTEP_STATIC);
  gpu_end_wait();
  gpu_fence(SCOPE_DEVICE);
  return !found;
}

void __cxa_guard_release(__gpu_global uint64_t *guard) {
  forbid_guarding();
  gpu_fence(SCOPE_DEVICE);
  gpu_store(guard, GUARD_READY, SCOPE_DEVICE);
}
