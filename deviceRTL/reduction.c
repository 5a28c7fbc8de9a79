// Reductions across a warp, a team and a league.
//
// The runtime never sees types or operators. Each thread has a list of its private copies, and
// Clang supplies the callbacks that move and combine lists. The order of combining depends only on
// the numbers of threads and teams, so a repeated reduction gives the same bits.
//
// The loops over slots stay rolled. They run once or twice for each team, but their registers would
// count against every thread of the kernel, and with them the loads that the user's loop has in
// flight.
#include "sync.h"
#include "task.h"

// Fetches the list of the lane `offset` above. Of Clang's three algorithms only the one for
// scattered lanes lets the caller say who then combines: those that pass an even `lane`.
typedef void (*shuffle_and_reduce_fn)(void *list, int16_t lane, int16_t offset, int16_t algorithm);
enum { SCATTERED_LANES = 2 };

// Copies the list of lane 0 of each warp to the thread with that warp's number. It has barriers.
typedef void (*inter_warp_copy_fn)(void *list, int32_t warps);

// Copies or combines between a list and an element of an array.
typedef void (*slot_fn)(void *array, int32_t index, void *list);

struct team_callbacks {
  shuffle_and_reduce_fn shuffle_and_reduce;
  inter_warp_copy_fn inter_warp_copy;
};

// Leaves in lane 0 the result for the first `lanes` lanes. Lanes beyond them may come along.
INLINE void reduce_warp(void *list, uint32_t lanes, shuffle_and_reduce_fn shuffle_and_reduce) {
  for (uint32_t offset = gpu_warp_size() / 2; offset > 0; offset /= 2) {
    bool has_partner = lanes == gpu_warp_size() || gpu_lane() + offset < lanes;
    if (offset < lanes)
      shuffle_and_reduce(list, !has_partner, (int16_t)offset, SCATTERED_LANES);
  }
}

// Leaves in thread 0 the result for the first `holders` threads. The whole region calls this.
INLINE void reduce_team(void *list, uint32_t holders, struct team_callbacks callbacks) {
  uint32_t warps = (holders + gpu_warp_size() - 1) / gpu_warp_size();
  if (gpu_thread() - gpu_lane() < holders)
    reduce_warp(list, holders % gpu_warp_size() ? gpu_warp_share(holders) : gpu_warp_size(),
                callbacks.shuffle_and_reduce);
  if (warps == 1)
    return;
  callbacks.inter_warp_copy(list, (int32_t)warps);
  if (gpu_thread() < gpu_warp_size())
    reduce_warp(list, warps, callbacks.shuffle_and_reduce);
}

// Returns 1 to the thread that is to combine its list with the original variables.
ENTRY int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(ident_t *loc, uint64_t size, void *list,
                                                     shuffle_and_reduce_fn shuffle_and_reduce,
                                                     inter_warp_copy_fn inter_warp_copy) {
  struct rank rank = thread_rank(GTID_UNKNOWN);
  if (!all_reach_reduction(rank.size))
    return false;
  // The callbacks' barriers are not the program's, and must not wait for its tasks.
  struct ledger *tasks = swap_ledger(NULL);
  if (rank.size > 1)
    reduce_team(list, rank.size, (struct team_callbacks){shuffle_and_reduce, inter_warp_copy});
  swap_ledger(tasks);
  return rank.id == 0;
}

// --- The league ---
//
// Each team writes its list to its slot, releases it, and counts itself in. The last to arrive
// acquires, zeroes the counter for the next kernel, and folds the slots in their own order. The
// others leave, so no team ever waits for another.
//
// Where a team has only one thread to do that, teams form groups, each with a counter, and the last
// of a group stands for it in the next round.

struct league {
  struct ferry_reduction_space space;
  slot_fn copy_to_slot, copy_from_slot, reduce_from_slot;
};

// Slots that a thread loads at once. More hide more latency, and cost the whole kernel registers.
enum { FOLD_BATCH = 4 };

static TEAM_SHARED bool verdict;

// Thread 0's answer, for all threads of an SPMD kernel. Left in plain sight, OpenMPOpt would
// replace the load with the one value that is ever stored, and give each thread its own answer.
INLINE bool broadcast(bool answer) {
  gpu_aligned_barrier();
  if (gpu_thread() == 0)
    verdict = gpu_opaque(answer);
  gpu_aligned_barrier();
  return verdict;
}

INLINE void *slot(const struct league *league, int32_t index) {
  return (char *)league->space.slots + (ptrdiff_t)index * __ferry_slot_bytes;
}

// Shares out the slots from `first` to `end`, and folds each thread's into its list. Returns how
// many threads then hold a part.
INLINE uint32_t fold_slots(const struct league *league, struct rank rank, void *list, int32_t first,
                           int32_t end) {
  int32_t threads = (int32_t)rank.size, id = (int32_t)rank.id;
  if (first + id >= end)
    return end - first;
  league->copy_from_slot(slot(league, first + id), 0, list);
  int32_t rest = min(first + threads, end);
  int32_t batched = rest + (end - rest) % FOLD_BATCH;
#pragma clang loop unroll(disable)
  for (int32_t next = batched + id * FOLD_BATCH; next < end; next += threads * FOLD_BATCH)
    for (int32_t i = 0; i < FOLD_BATCH; i++)
      league->reduce_from_slot(slot(league, next + i), 0, list);
#pragma clang loop unroll(disable)
  for (int32_t next = rest + id; next < batched; next += threads)
    league->reduce_from_slot(slot(league, next), 0, list);
  return rest - first;
}

INLINE bool arrive(const struct league *league, void *list, uint32_t index, uint32_t counter,
                   uint32_t members) {
  league->copy_to_slot(slot(league, (int32_t)index), 0, list);
  return arrives_last(&league->space.arrivals[counter], members);
}

// True for the one team that ends up with the league's result. Each round has slots of its own,
// after those of the round before, and counters likewise.
INLINE bool reduce_alone(const struct league *league, void *list) {
  uint32_t round = 0; // its first slot
#pragma clang loop unroll(disable)
  for (struct rank entrant = team_rank(); entrant.size > 1;) {
    struct rank group = {entrant.id / FERRY_REDUCTION_FAN_IN,
                         (entrant.size - 1) / FERRY_REDUCTION_FAN_IN + 1};
    uint32_t next_round = round + entrant.size;
    uint32_t first = round + group.id * FERRY_REDUCTION_FAN_IN;
    uint32_t end = min(first + FERRY_REDUCTION_FAN_IN, next_round);
    if (!arrive(league, list, round + entrant.id, next_round - gpu_teams() + group.id, end - first))
      return false;
    fold_slots(league, (struct rank){0, 1}, list, (int32_t)first, (int32_t)end);
    entrant = group;
    round = next_round;
  }
  return true;
}

// Likewise, where all threads have a list. The result is thread 0's.
INLINE bool reduce_together(const struct league *league, void *list, struct team_callbacks team) {
  reduce_team(list, gpu_threads(), team);
  if (gpu_teams() == 1)
    return true;
  if (!broadcast(gpu_thread() == 0 && arrive(league, list, gpu_team(), 0, gpu_teams())))
    return false;
  reduce_team(list, fold_slots(league, thread_rank(GTID_WHOLE_TEAM), list, 0, (int32_t)gpu_teams()),
              team);
  return true;
}

// The host sizes the slots for the league at hand, so the buffer that Clang asks for goes unused.
ENTRY void *__kmpc_reduction_get_fixed_buffer(void) { return NULL; }

ENTRY int32_t __kmpc_nvptx_teams_reduce_nowait_v2(ident_t *loc, void *buffer, uint32_t records,
                                                  uint64_t size, void *list,
                                                  shuffle_and_reduce_fn shuffle_and_reduce,
                                                  inter_warp_copy_fn inter_warp_copy,
                                                  slot_fn copy_to_slot, slot_fn reduce_to_slot,
                                                  slot_fn copy_from_slot,
                                                  slot_fn reduce_from_slot) {
  struct league league = {.space = launch().has_far_slots
                                       ? workspace()->far
                                       : (struct ferry_reduction_space){workspace()->near_slots,
                                                                        workspace()->near_arrivals},
                          .copy_to_slot = copy_to_slot,
                          .copy_from_slot = copy_from_slot,
                          .reduce_from_slot = reduce_from_slot};
  set_in_unison(false);

  // Here a team has one list. What follows a 1 is guarded code with barriers if OpenMPOpt has made
  // the kernel SPMD, so all threads need the same answer.
  if (!is_native_spmd()) {
    bool has_result = is_initial_thread() && reduce_alone(&league, list);
    set_in_unison(true);
    return is_generic() ? has_result : broadcast(has_result);
  }

  // Here each thread has a list, any of which a parallel region may have updated as if it were the
  // team's. The callbacks' barriers and shuffles expect a region around them.
  set_nesting(nest((struct nesting){0}, gpu_threads()));
  bool has_result =
      reduce_together(&league, list, (struct team_callbacks){shuffle_and_reduce, inter_warp_copy});
  set_nesting((struct nesting){0});
  return has_result && gpu_thread() == 0;
}
