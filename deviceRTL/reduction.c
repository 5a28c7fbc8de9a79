// Reductions across a warp, a team and a league.
//
// The runtime never sees types or operators. Each thread has a list of its private copies, and
// Clang supplies the callbacks that move and combine lists. The order of combining depends only on
// the numbers of threads and teams, so a repeated reduction gives the same bits.
//
// Most loops here stay rolled. They run once or twice for each team, but their registers would
// count against every thread of the kernel, and with them the loads that the user's loop has in
// flight.
#include "sync.h"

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
  if (lanes == gpu_warp_size()) {
    for (uint32_t offset = gpu_warp_size() / 2; offset > 0; offset /= 2)
      shuffle_and_reduce(list, 0, (int16_t)offset, SCATTERED_LANES);
    return;
  }
#pragma clang loop unroll(disable)
  while (lanes > 1) {
    uint32_t offset = (lanes + 1) / 2;
    bool has_partner = gpu_lane() + offset < lanes;
    shuffle_and_reduce(list, !has_partner, (int16_t)offset, SCATTERED_LANES);
    lanes = offset;
  }
}

// Leaves in thread 0 the result for the first `holders` threads. The whole region calls this.
INLINE void reduce_team(void *list, uint32_t holders, struct team_callbacks callbacks) {
#pragma clang loop unroll(disable)
  for (;;) {
    if (gpu_thread() - gpu_lane() < holders)
      reduce_warp(list, gpu_warp_share(holders), callbacks.shuffle_and_reduce);
    if (holders <= gpu_warp_size())
      return;
    holders = (holders + gpu_warp_size() - 1) / gpu_warp_size();
    callbacks.inter_warp_copy(list, (int32_t)holders);
  }
}

// Returns 1 to the thread that is to combine its list with the original variables.
ENTRY int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(ident_t *loc, uint64_t size, void *list,
                                                     shuffle_and_reduce_fn shuffle_and_reduce,
                                                     inter_warp_copy_fn inter_warp_copy) {
  struct rank rank = thread_rank(GTID_UNKNOWN);
  if (rank.size > 1)
    reduce_team(list, rank.size, (struct team_callbacks){shuffle_and_reduce, inter_warp_copy});
  return rank.id == 0;
}

// --- The league ---
//
// Teams form groups. Each team writes its list to its slot, releases it, and counts itself in on
// the group's counter. The last to arrive acquires, zeroes the counter for the next kernel, folds
// the group's slots in their own order, and stands for the group in the next round. The others
// leave, so no team ever waits for another, and most leagues need one round.

struct league {
  void *slots;
  uint32_t *arrivals;
  struct team_callbacks team;
  slot_fn copy_to_slot, copy_from_slot, reduce_from_slot;
  struct rank rank; // among the threads of this team that do the work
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
  return (char *)league->slots + (ptrdiff_t)index * __ferry_slot_bytes;
}

// Shares out the slots from `first` to `end`, and folds each thread's into its list. Returns how
// many threads then hold a part.
INLINE uint32_t fold_slots(const struct league *league, void *list, int32_t first, int32_t end) {
  int32_t threads = (int32_t)league->rank.size, id = (int32_t)league->rank.id;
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

// True for the one team whose thread 0 ends up with the league's result. Each round has slots of
// its own, after those of the round before, and counters likewise.
INLINE bool reduce_league(const struct league *league, void *list) {
  uint32_t fan_in_bits = 31 - __builtin_clz(league->rank.size * FERRY_REDUCTION_FAN_IN);
  uint32_t holders = league->rank.size;
  struct rank entrant = team_rank();
  uint32_t round = 0; // its first slot
#pragma clang loop unroll(disable)
  for (;;) {
    if (holders > 1)
      reduce_team(list, holders, league->team);
    if (entrant.size == 1)
      return true;
    struct rank group = {entrant.id >> fan_in_bits, ((entrant.size - 1) >> fan_in_bits) + 1};
    uint32_t next_round = round + entrant.size;
    uint32_t first = round + (group.id << fan_in_bits);
    uint32_t end = min(first + (1 << fan_in_bits), next_round);
    bool is_last = false;
    if (league->rank.id == 0) {
      league->copy_to_slot(slot(league, (int32_t)(round + entrant.id)), 0, list);
      is_last = arrives_last(&league->arrivals[next_round - gpu_teams() + group.id], end - first);
    }
    if (!(league->rank.size > 1 ? broadcast(is_last) : is_last))
      return false;
    holders = fold_slots(league, list, (int32_t)first, (int32_t)end);
    entrant = group;
    round = next_round;
  }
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
  struct league league = {.slots = workspace()->reduction.slots,
                          .arrivals = workspace()->reduction.arrivals,
                          .team = {shuffle_and_reduce, inter_warp_copy},
                          .copy_to_slot = copy_to_slot,
                          .copy_from_slot = copy_from_slot,
                          .reduce_from_slot = reduce_from_slot,
                          .rank = {0, 1}};
  set_in_unison(false);

  // Here a team has one list. What follows a 1 is guarded code with barriers if OpenMPOpt has made
  // the kernel SPMD, so all threads need the same answer.
  if (!is_native_spmd()) {
    bool has_result = is_initial_thread() && reduce_league(&league, list);
    set_in_unison(true);
    return is_generic() ? has_result : broadcast(has_result);
  }

  // Here each thread has a list, any of which a parallel region may have updated as if it were the
  // team's. The callbacks' barriers and shuffles expect a region around them.
  league.rank = thread_rank(GTID_WHOLE_TEAM);
  set_nesting(nest((struct nesting){0}, gpu_threads()));
  bool has_result = reduce_league(&league, list);
  set_nesting((struct nesting){0});
  return has_result && gpu_thread() == 0;
}
