// Which accesses of other threads have happened before a thread's next one.
//
// One clock ticks whenever threads synchronise, and each access is stamped with its team's latest
// tick. In place of a vector clock, which a million threads could not afford, a thread knows the
// latest tick that has reached it: from its warp, from its team, and from other teams. All accesses
// stamped earlier count as ordered. That includes every one that truly is, so a race that is
// reported is real. It can hide a race in code that also takes locks or flushes.
#ifndef FERRY_CHECK_ORDER_H
#define FERRY_CHECK_ORDER_H

#include "notes.h"
#include "shadow.h"

enum order {
  ORDERED,
  ORDERED_BY_LOCK, // between teams, for which OpenMP does not promise that
  UNORDERED,
};

uint32_t order_launch_starts(void);
void order_team_starts(struct team *team);
void order_barrier_opens(struct team *team);
void order_warp_synchronises(struct warp *warp, uint64_t lanes);

// A flush: the lane's next atomic writes pass on all that it has done and seen.
void order_fence(struct lane_notes *lane);
// These two go before an atomic write, and after an atomic read.
void order_release(const struct lane_notes *lane, uintptr_t address, bool is_unlock);
void order_acquire(struct lane_notes *lane, uintptr_t address);

// The team that a tick belongs to.
struct owner {
  uint32_t number;       // UNKNOWN_TEAM if that is forgotten
  uint32_t launch_start; // 0 likewise
};
struct owner order_owner(uint32_t time);
// False if that is forgotten. What reaches a thread from other teams counts within its own as well,
// so this can only hide a race.
bool is_of_other_team(const struct team_notes *team, uint32_t time);

// After 2^32 ticks, stamps mean nothing.
bool order_is_exhausted(void);

static inline bool is_of_team(const struct team_notes *team, uint32_t time) {
  return time == team->now || (time >= team->start && !is_of_other_team(team, time));
}

// A thread that has seen an atomic write comes after that write too, not only after the flush that
// goes with it. So the write is stamped as if it were before the flush.
static inline uint32_t stamp_of_atomic_write(const struct lane_notes *lane) {
  return lane->released > lane->team_known ? lane->before_fence : lane->team->now;
}

static inline __attribute__((always_inline)) enum order
order_of(const struct lane_notes *lane, union record earlier, bool is_shared) {
  const struct team_notes *team = lane->team;
  if (earlier.time < lane->launch_start)
    return ORDERED;
  if (!is_of_team(team, earlier.time))
    return is_shared || earlier.time < team->known ? ORDERED
           : earlier.time < team->known_by_lock    ? ORDERED_BY_LOCK
                                                   : UNORDERED;
  bool is_of_warp = (earlier.thread ^ lane->thread) < team->warp_size;
  return earlier.thread == lane->thread || earlier.time < lane->team_known ||
                 (is_of_warp && earlier.time < lane->warp_known)
             ? ORDERED
             : UNORDERED;
}

#endif
