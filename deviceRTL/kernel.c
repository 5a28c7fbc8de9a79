// The start and end of a kernel.
#include "icv.h"
#include "lap.h"
#include "memory.h"
#include "parallel.h"
#include "sync.h"
#include "task.h"

// What __kmpc_target_init tells a thread. If OpenMPOpt has written a state machine for the kernel,
// it sends there every thread whose answer is below the number of workers.
enum { RUN_USER_CODE = -1, RUN_STATE_MACHINE = 0, LEAVE = INT32_MAX };

// Comes first in a kernel's variant for long loops (plugin/variant.c).
ENTRY void __ferry_assume_threads(uint32_t threads) {
  if (gpu_threads() != threads || gpu_thread() >= threads)
    __builtin_unreachable();
}

ENTRY int32_t __kmpc_target_init(const struct ferry_kernel_environment *kernel, void *argument) {
  // The optimiser then sees that a region which asks for as many threads is the whole team.
  if (kernel->max_threads > 0 && gpu_threads() > (uint32_t)kernel->max_threads)
    __builtin_unreachable();
  if (gpu_thread() == 0) {
    __ferry_mode = kernel->mode;
    __ferry_may_nest = kernel->may_nest;
    __ferry_slot_bytes = ferry_slot_bytes(kernel);
    __ferry_launch = argument;
    __ferry_has_partial_regions = kernel->mode == FERRY_MODE_GENERIC;
    __ferry_has_met_critical = false;
    __ferry_icvs_changed = false;
    __ferry_sync_init();
    __ferry_stack_init();
  }
  set_nesting((struct nesting){0});
  set_icvs(DEFAULT_ICVS);
  swap_ledger(NULL);
  __kmpc_barrier_simple_spmd(NULL, GTID_UNKNOWN);
  start_lap();

  if (kernel->mode != FERRY_MODE_GENERIC || gpu_thread() == gpu_threads() - 1)
    return RUN_USER_CODE;
  if (!kernel->use_generic_state_machine)
    return RUN_STATE_MACHINE;
  __ferry_serve_main_thread();
  return LEAVE;
}

// Tells the host that the league has finished, without waiting for the GPU to notice: the last
// team copies the construct's small results to the mailbox, releases at system scope, and raises
// `done`. The caller has seen every thread of its team finish.
//
// The lanes that are converged with the initial thread help with the copy. Any number will do, and
// OpenMPOpt may have ended all the others.
INLINE void signal_host(void) {
  uint64_t lanes = __gpu_lane_mask();
  bool is_last = is_initial_thread() &&
                 (gpu_teams() == 1 || arrives_last(&workspace()->finished_teams, gpu_teams()));
  if (!__gpu_ballot(lanes, is_last))
    return;
  __gpu_sync_lane(lanes);

  typedef char unit __attribute__((vector_size(FERRY_PACK_UNIT)));
  const unit *restrict from = (const unit *)workspace()->pack + launch().outbox_first;
  unit *restrict to = (unit *)mailbox()->pack + launch().outbox_first;
  uint32_t helpers = __builtin_popcountll(lanes);
  uint32_t helper = __builtin_popcountll(lanes & ((1ull << gpu_lane()) - 1));
#pragma clang loop unroll(disable)
  for (uint32_t i = helper; i < launch().outbox_count; i += helpers)
    to[i] = from[i];

  __gpu_sync_lane(lanes);
  if (is_last) {
    gpu_fence(SCOPE_SYSTEM);
    gpu_store(&mailbox()->done, launch().serial, SCOPE_SYSTEM);
  }
}

ENTRY void __kmpc_target_deinit(void) {
  if (is_generic())
    __ferry_dismiss_workers();
  if (!launch().signals && !launch().is_timed)
    return;
  if (!is_generic())
    gpu_aligned_barrier();
  uint64_t time = team_end_time();
  if (launch().signals && (is_generic() || gpu_thread() < gpu_warp_size()))
    signal_host();
  end_lap(time);
}

ENTRY int32_t __kmpc_global_thread_num(ident_t *loc) { return GTID_UNKNOWN; }

ENTRY int8_t __kmpc_is_spmd_exec_mode(void) { return !is_generic(); }
