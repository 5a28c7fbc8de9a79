// Barriers, flushes, and the constructs that pick one thread.
#include "sync.h"
#include "task.h"

// A hardware barrier takes whole warps on nvptx and the whole team on amdgcn, but a region may have
// any number of threads. Those meet on this counter. Thread 0 adds 2^31 - (size - 1) and the others
// add 1, so the top bit flips with the last arrival and the rest are zero again. No thread takes a
// branch that another waits for, so a wave in lockstep gets through.
static TEAM_SHARED uint32_t arrivals;
#define PHASE_BIT 0x80000000u

ENTRY void __ferry_sync_init(void) {
  arrivals = 0;
  __ferry_meeting = 0;
  __ferry_has_cancelled = false;
  __ferry_has_ledgers = false;
}

__attribute__((noinline)) void __ferry_partial_barrier(uint32_t size) {
  uint32_t share = gpu_thread() == 0 ? PHASE_BIT - (size - 1) : 1;
  __gpu_sync_lane(gpu_warp_lanes(size));
  gpu_fence(SCOPE_TEAM);
  uint32_t before = gpu_fetch_add(&arrivals, share, SCOPE_TEAM);
  while (!((gpu_load(&arrivals, SCOPE_TEAM) ^ before) & PHASE_BIT))
    ;
  gpu_end_wait();
  gpu_fence(SCOPE_TEAM);
}

// Where cancellation is possible, a thread may leave without telling the hardware, so the region
// meets on a word of its own. Threads count themselves in, and the last replaces the word with one
// of the other phase. That also ends the cancellation of a worksharing construct. A thread that
// cancels raises a flag and never arrives, so each meeting either completes for all or for none.
__attribute__((noinline)) bool __ferry_meet(uint32_t place, uint32_t size) {
  uint32_t flags =
      MEETING_REGION_CANCELLED | (place == MEETING_AT_REDUCTION ? MEETING_WORK_CANCELLED : 0);
  gpu_fence(SCOPE_TEAM);
  uint32_t word = gpu_load(&__ferry_meeting, SCOPE_TEAM);
  uint32_t phase = word & MEETING_PHASE;
  if (!(word & flags) &&
      gpu_fetch_add(&__ferry_meeting, place, SCOPE_TEAM) / place % MEETING_AT_REDUCTION ==
          size - 1) {
    gpu_fence(SCOPE_TEAM);
    gpu_store(&__ferry_meeting, phase ^ MEETING_PHASE, SCOPE_TEAM);
  }
  do
    word = gpu_load(&__ferry_meeting, SCOPE_TEAM);
  while ((word & (MEETING_PHASE | flags)) == phase);
  gpu_end_wait();
  gpu_fence(SCOPE_TEAM);

  bool have_met = (word & MEETING_PHASE) != phase;
  if (!have_met && word & MEETING_REGION_CANCELLED)
    __ferry_own_nesting[gpu_thread()].has_left = true;
  return have_met;
}

ENTRY void __kmpc_barrier(ident_t *loc, int32_t gtid) {
  await_tasks(AWAIT_ALL);
  if (__ferry_has_partial_regions || is_cancellable())
    region_barrier(thread_rank(gtid).size);
  else if (gtid < GTID_UNKNOWN || nesting().is_active)
    gpu_aligned_barrier();
}

// Starts a kernel, and ends a guard (see __kmpc_get_hardware_thread_id_in_block).
ENTRY void __kmpc_barrier_simple_spmd(ident_t *loc, int32_t gtid) {
  set_in_unison(true);
  gpu_aligned_barrier();
}

ENTRY void __kmpc_barrier_simple_generic(ident_t *loc, int32_t gtid) { gpu_unaligned_barrier(); }

ENTRY int32_t __kmpc_cancel_barrier(ident_t *loc, int32_t gtid) {
  __kmpc_barrier(loc, gtid);
  return has_left_region();
}

ENTRY void __kmpc_flush(ident_t *loc) {
#ifdef __AMDGPU__
  gpu_release(SCOPE_DEVICE);
#endif
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, SCOPE_DEVICE);
}

ENTRY int32_t __kmpc_masked(ident_t *loc, int32_t gtid, int32_t filter) {
  return thread_rank(gtid).id == (uint32_t)filter && !has_left_region();
}
ENTRY void __kmpc_end_masked(ident_t *loc, int32_t gtid) {}

ENTRY int32_t __kmpc_master(ident_t *loc, int32_t gtid) { return __kmpc_masked(loc, gtid, 0); }
ENTRY void __kmpc_end_master(ident_t *loc, int32_t gtid) {}

ENTRY int32_t __kmpc_single(ident_t *loc, int32_t gtid) { return __kmpc_masked(loc, gtid, 0); }
ENTRY void __kmpc_end_single(ident_t *loc, int32_t gtid) {}
