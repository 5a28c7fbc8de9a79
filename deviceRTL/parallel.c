// Parallel regions.
//
// In SPMD mode every thread arrives at the region, and those that belong to it run it.
//
// In generic mode the workers wait at a barrier. The main thread owns `work` while they do: it
// describes a region there, joins that barrier, and takes `work` back at the next one, which the
// workers reach when the region is over. A null region dismisses them.
#include "parallel.h"
#include "memory.h"
#include "sync.h"
#include "task.h"

typedef void (*region_wrapper)(uint16_t level, uint32_t gtid);

// The main thread's stack is private, so its captures are copied. More than these go to the heap.
enum { INLINE_CAPTURES = 32 };

static TEAM_SHARED struct {
  void *wrapper;
  void **captures;
  struct nesting nesting;
  struct icvs icvs;
  void *inline_captures[INLINE_CAPTURES];
} work;

INLINE void run_on_workers(void *wrapper, struct nesting inner, void **captures, size_t count) {
  size_t bytes = count * sizeof *captures;
  bool fits = count <= INLINE_CAPTURES;
  void **shared = fits ? (void **)work.inline_captures : __kmpc_alloc_shared(bytes);
  for (size_t i = 0; i < count; i++)
    shared[i] = captures[i];
  work.wrapper = wrapper;
  work.captures = shared;
  work.nesting = inner;
  work.icvs = inherited(icvs());
  gpu_unaligned_barrier();
  gpu_unaligned_barrier();
  if (has_cancelled())
    __ferry_meeting = 0;
  if (!fits)
    __kmpc_free_shared(shared, bytes);
}

ENTRY void __kmpc_parallel_60(ident_t *loc, int32_t gtid, int32_t condition, int32_t num_threads,
                              int32_t proc_bind, void *region, void *wrapper, void **captures,
                              size_t count, int32_t strict) {
  struct nesting outer = __ferry_may_nest ? nesting() : (struct nesting){0};
  struct icvs outer_icvs = icvs();

  // The team's other threads are at hand where they all arrive together, or wait for this one.
  bool is_collective = !is_generic() && outer.level == 0;
  // Workers run a region through its wrapper. See flang-adapt for the regions that have none.
  bool has_workers =
      wrapper && is_generic() && is_initial_thread() && outer.level < MAX_ACTIVE_LEVEL;
  bool is_active = (is_collective || has_workers) && condition && outer_icvs.max_active_levels;
  uint32_t size = !is_active        ? 1
                  : num_threads > 0 ? min(thread_limit(), num_threads)
                                    : default_num_threads();
  struct nesting inner = nest(outer, size);
  if (has_workers && size > 1) {
    run_on_workers(wrapper, inner, captures, count);
    return;
  }

  // Spelt out so that it is a constant for a region without clauses.
  bool takes_all = is_active && num_threads <= 0 && !outer_icvs.num_threads;
  bool is_whole_team = is_collective && (takes_all || size == gpu_threads());

  if (is_collective && !is_whole_team)
    gpu_store(&__ferry_has_partial_regions, true, SCOPE_TEAM);
  set_in_unison(false);
  if (is_collective)
    gpu_aligned_barrier();
  if (is_whole_team || !is_collective || gpu_thread() < size) {
    set_nesting(inner);
    set_icvs(inherited(outer_icvs));
    struct ledger *outer_ledger = swap_ledger(NULL);
    __ferry_invoke(region, is_whole_team ? GTID_WHOLE_TEAM : GTID_UNKNOWN, captures, count);
    end_implicit_task();
    swap_ledger(outer_ledger);
    set_nesting(outer);
    set_icvs(outer_icvs);
  }
  if (is_collective) {
    set_in_unison(is_guarded_spmd());
    gpu_aligned_barrier();
  }
  if (is_collective && has_cancelled()) {
    gpu_store(&__ferry_meeting, 0, SCOPE_TEAM);
    gpu_aligned_barrier();
  }
}

// These two stay out of line until link time, where OpenMPOpt's own state machine calls them.
__attribute__((noinline)) bool __kmpc_kernel_parallel(void **wrapper) {
  *wrapper = work.wrapper;
  if (!work.wrapper || gpu_thread() >= work.nesting.active_size)
    return false;
  set_nesting(work.nesting);
  set_icvs(work.icvs);
  return true;
}

__attribute__((noinline)) void __kmpc_kernel_end_parallel(void) {
  end_implicit_task();
  set_nesting((struct nesting){0});
}

ENTRY void __kmpc_get_shared_variables(void ***captures) { *captures = work.captures; }

// OpenMPOpt replaces this loop with one that calls the regions directly. The entry points that its
// loop needs must still exist by then, and it is the calls here that keep them: marking them `used`
// would keep the team's state in every kernel too.
ENTRY void __ferry_serve_main_thread(void) {
  int32_t thread = __kmpc_get_hardware_thread_id_in_block();
  int32_t workers = __kmpc_get_hardware_num_threads_in_block() - 1;
  while (thread < workers) {
    __kmpc_barrier_simple_generic(NULL, GTID_UNKNOWN);
    void *wrapper;
    bool is_member = __kmpc_kernel_parallel(&wrapper);
    if (!wrapper)
      return;
    if (is_member) {
      ((region_wrapper)wrapper)(0, GTID_UNKNOWN);
      __kmpc_kernel_end_parallel();
    }
    __kmpc_barrier_simple_generic(NULL, GTID_UNKNOWN);
  }
}

ENTRY void __ferry_dismiss_workers(void) {
  end_implicit_task();
  work.wrapper = NULL;
  gpu_unaligned_barrier();
}

// A GPU has no places to bind threads to.
ENTRY void __kmpc_push_proc_bind(ident_t *loc, int32_t gtid, int32_t proc_bind) {}
