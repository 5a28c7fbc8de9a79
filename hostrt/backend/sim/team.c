#include "team.h"
#include "fiber.h"
#include "monitor.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// More make a loop of atomic operations cheaper, and a wait for another thread dearer.
enum { POLLS_PER_TURN = 8 };

// Stack tops at one offset in their pages would all compete for the same lines of the cache.
enum { STACK_STAGGER = 5 * 64, STACK_STAGGER_PERIOD = 4096 };

_Thread_local struct lane *this_lane;
const struct monitor *monitor;

static uint64_t bit_of(const struct lane *lane) { return 1ull << lane->index; }

// --- Lanes ---

static uint32_t pick(struct team *team, uint64_t set) {
  if (team->random)
    for (uint32_t skip = next_random(&team->random, __builtin_popcountll(set)); skip; skip--)
      set &= set - 1;
  return __builtin_ctzll(set);
}

// Under a seed, half of all turns end at the first poll.
static uint32_t length_of_turn(struct team *team) {
  return team->random && !team->is_watched && next_random(&team->random, 2) ? 1 : POLLS_PER_TURN;
}

static void *take_ready_lane(struct team *team, struct warp *warp) {
  this_lane = &warp->lanes[pick(team, warp->ready)];
  warp->ready &= ~bit_of(this_lane);
  // A turn goes on across warp operations, or a loop with one would never let another warp run.
  this_lane->polls_left = this_lane->polls_left ?: length_of_turn(team);
  return this_lane->stack_pointer;
}

// Going straight to the next lane, which most often stopped at the same place, keeps the CPU's
// prediction of return addresses right.
static void suspend(struct lane *lane) {
  struct warp *warp = lane->warp;
  fiber_switch(&lane->stack_pointer,
               warp->ready ? take_ready_lane(lane->team, warp) : lane->team->scheduler);
}

static void wait_in(uint64_t *set) {
  *set |= bit_of(this_lane);
  suspend(this_lane);
}

enum { SITE_BITS = 16, DEEPEST = 8 * sizeof(place_t) / SITE_BITS - 1 };

static place_t at_depth(uint16_t site, uint32_t depth) {
  return (place_t)site << SITE_BITS * (DEEPEST - MIN(depth, DEEPEST));
}

static place_t place_of(const struct lane *lane) {
  return lane->calls | at_depth(lane->site, lane->depth);
}

void lane_enter(uint32_t site) {
  if (this_lane->depth < DEEPEST)
    this_lane->calls |= at_depth(site, this_lane->depth);
  this_lane->depth++;
}

void lane_leave(void) { this_lane->calls &= ~at_depth(UINT16_MAX, --this_lane->depth); }

void lane_barrier(uint32_t barrier, uint32_t quorum) {
  this_lane->barrier = barrier;
  this_lane->quorum = quorum;
  this_lane->polls_left = 0;
  wait_in(&this_lane->warp->at_barrier);
}

uint64_t lane_meet_mask(uint64_t mask, uint64_t value) {
  struct lane *lane = this_lane;
  if (!(mask & bit_of(lane)))
    lane_fail(FAILURE_OTHER, "a warp operation's mask, %#llx, leaves out the calling lane",
              (unsigned long long)mask);
  lane->group = mask;
  lane->value = value;
  wait_in(&lane->warp->at_mask);
  return lane->group;
}

uint64_t lane_meet_converged(uint64_t value) {
  struct lane *lane = this_lane;
  lane->value = value;
  wait_in(&lane->warp->at_site);
  return lane->group;
}

void lane_yield(void) {
  this_lane->polls_left = 0;
  wait_in(&this_lane->warp->polling);
}

void lane_poll(void) {
  if (--this_lane->polls_left == 0)
    lane_yield();
}

void lane_exit(void) {
  this_lane->warp->live &= ~bit_of(this_lane);
  suspend(this_lane);
  __builtin_unreachable();
}

void lane_fail(enum failure kind, const char *format, ...) {
  struct lane *lane = this_lane;
  struct team *team = lane->team;
  int length = snprintf(team->failure, sizeof team->failure, "thread %u of team %u: ", lane->thread,
                        team->number);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(team->failure + length, sizeof team->failure - length, format, arguments);
  va_end(arguments);
  team->failure_kind = kind;
  team->failed_lane = lane;
  fiber_switch(&lane->stack_pointer, team->scheduler);
  __builtin_unreachable();
}

static void lane_main(void) {
  const struct launch *launch = this_lane->team->launch;
  launch->kernel->entry(launch->arguments);
  lane_exit();
}

// --- Warps ---

static void release(struct warp *warp, uint64_t group) {
  if (monitor && group && warp->lanes[__builtin_ctzll(group)].synchronises)
    monitor->warp_synchronises(warp, group);
  FOR_EACH_LANE (lane, warp, group) {
    warp->values[lane->index] = lane->value;
    lane->group = group;
  }
  warp->at_mask &= ~group;
  warp->at_site &= ~group;
  warp->ready |= group;
}

// Lanes that have ended are not waited for.
static void release_masks(struct warp *warp) {
  for (uint64_t waiting = warp->at_mask; waiting;) {
    uint64_t wanted = warp->lanes[__builtin_ctzll(waiting)].group & warp->live;
    uint64_t agreeing = 0;
    FOR_EACH_LANE (lane, warp, waiting)
      agreeing |= (lane->group & warp->live) == wanted ? bit_of(lane) : 0;
    if (agreeing == wanted)
      release(warp, wanted);
    waiting &= ~agreeing;
  }
}

// Lanes at an earlier instruction go first, so that they can catch up with the others, as they
// would where a GPU's branches join.
static uint64_t at_earliest_site(const struct warp *warp, uint64_t lanes) {
  place_t earliest = -1;
  FOR_EACH_LANE (lane, warp, lanes)
    earliest = MIN(earliest, place_of(lane));
  uint64_t group = 0;
  FOR_EACH_LANE (lane, warp, lanes)
    group |= place_of(lane) == earliest ? bit_of(lane) : 0;
  return group;
}

// All released lanes run before the next release, which would overwrite the values they are to
// read.
static void run_warp(struct team *team, struct warp *warp) {
  bool is_lockstep = team->launch->kernel->program->is_amdgcn;
  do {
    if (warp->ready)
      fiber_switch(&team->scheduler, take_ready_lane(team, warp));
    this_lane = NULL;
    if (*team->failure)
      return;
    release_masks(warp);
    // An AMD wave goes no further while one of its lanes is still in a loop.
    if (!warp->ready && !(is_lockstep && warp->polling))
      release(warp, at_earliest_site(warp, warp->at_site));
  } while (warp->ready);
}

// --- The team ---

// Threads that have ended count as arrived, as they do on both vendors' GPUs. An NVIDIA warp whose
// lanes are at different instructions never does. An AMD wave arrives once for each, as it runs its
// branches one after the other. That is harmless only if no other wave counts along.
static bool release_barrier(struct team *team) {
  uint32_t barriers = 0, live_warps = 0;
  bool is_split = false;
  FOR_EACH_WARP (warp, team) {
    if (warp->at_barrier != warp->live)
      return false;
    live_warps += warp->live != 0;
    FOR_EACH_LANE (lane, warp, warp->live) {
      if (lane->quorum != WHOLE_TEAM)
        return false;
      is_split |= lane->site != warp->lanes[__builtin_ctzll(warp->live)].site;
      barriers |= 1u << lane->barrier;
    }
  }
  bool is_lockstep = team->launch->kernel->program->is_amdgcn;
  if (barriers & (barriers - 1) || (is_split && !is_lockstep))
    return false;
  if (is_split && live_warps > 1) {
    snprintf(team->failure, sizeof team->failure,
             "lanes of one wave of team %u are at different barriers, which an AMD GPU counts as "
             "that many arrivals of the whole wave",
             team->number);
    team->failure_kind = FAILURE_BARRIER;
    return false;
  }
  if (monitor)
    monitor->barrier_opens(team, WHOLE_TEAM);
  FOR_EACH_WARP (warp, team) {
    warp->ready = is_split ? at_earliest_site(warp, warp->at_barrier) : warp->at_barrier;
    warp->at_barrier &= ~warp->ready;
  }
  return true;
}

static bool is_at_barrier_of(const struct warp *warp, const struct lane *model) {
  FOR_EACH_LANE (lane, warp, warp->live)
    if (lane->barrier != model->barrier || lane->quorum != model->quorum)
      return false;
  return warp->live && warp->at_barrier == warp->live;
}

// Releases a barrier that waits for some of the warps, if just so many have come.
static bool release_quorum(struct team *team) {
  FOR_EACH_WARP (first, team) {
    const struct lane *model =
        first->at_barrier ? &first->lanes[__builtin_ctzll(first->at_barrier)] : NULL;
    if (!model || model->quorum == WHOLE_TEAM)
      continue;
    uint32_t threads = 0;
    FOR_EACH_WARP (warp, team)
      threads += is_at_barrier_of(warp, model) ? SIM_MIN_WARP_SIZE : 0;
    if (threads != model->quorum)
      continue;
    if (monitor)
      monitor->barrier_opens(team, model->quorum);
    FOR_EACH_WARP (warp, team)
      if (is_at_barrier_of(warp, model)) {
        warp->ready = warp->at_barrier;
        warp->at_barrier = 0;
      }
    return true;
  }
  return false;
}

enum round team_run(struct team *team) {
  for (;;) {
    uint64_t live = 0, polling = 0;
    for (uint64_t unrun = (1ull << team->warp_count) - 1; unrun;) {
      struct warp *warp = &team->warps[pick(team, unrun)];
      unrun &= ~(1ull << (warp - team->warps));
      warp->ready |= warp->polling;
      warp->polling = 0;
      run_warp(team, warp);
      if (*team->failure)
        return ROUND_FAILED;
      live |= warp->live;
      polling |= warp->polling;
    }
    if (!live)
      return ROUND_FINISHED;
    bool has_released = release_quorum(team);
    if (polling)
      return ROUND_POLLED;
    if (!has_released && !release_barrier(team))
      break;
  }
  if (*team->failure)
    return ROUND_FAILED;
  char waits[128];
  team_describe_waits(team, waits, sizeof waits);
  snprintf(team->failure, sizeof team->failure,
           "deadlock: the threads of team %u wait for each other (%s)", team->number, waits);
  team->failure_kind = FAILURE_DEADLOCK;
  return ROUND_FAILED;
}

void team_describe_waits(const struct team *team, char *text, size_t size) {
  int polling = 0, at_barrier = 0, in_warp = 0;
  FOR_EACH_WARP (warp, team) {
    polling += __builtin_popcountll(warp->polling);
    at_barrier += __builtin_popcountll(warp->at_barrier);
    in_warp += __builtin_popcountll(warp->at_mask | warp->at_site);
  }
  snprintf(text, size, "%d polling memory, %d at a barrier, %d at a warp operation", polling,
           at_barrier, in_warp);
}

static uint64_t mix(uint64_t hash, const void *begin, const void *end) {
  for (const uint64_t *word = begin; word < (const uint64_t *)end; word++)
    hash = (__builtin_rotateleft64(hash, 29) ^ *word) * 0x9e3779b97f4a7c15;
  return hash;
}

uint64_t team_fingerprint(const struct team *team) {
  uint64_t hash = mix(0, team->shared, team->shared + team_shared_bytes(team->launch));
  FOR_EACH_WARP (warp, team)
    FOR_EACH_LANE (lane, warp, warp->live)
      hash = mix(hash, lane->stack_pointer, lane->stack_top);
  return hash;
}

void team_start(struct team *team, uint32_t number) {
  team->number = number;
  team->random = team->launch->seed ? random_state(team->launch->seed, number) : 0;
  team->is_watched = false;
  for (struct lane *lane = team->lanes; lane < team->lanes + team->launch->grid.threads; lane++) {
    lane->stack_pointer = fiber_prepare(lane->stack_top, lane_main);
    lane->calls = lane->depth = lane->polls_left = 0;
    lane->warp->live |= bit_of(lane);
    lane->warp->ready |= bit_of(lane);
  }
  if (monitor)
    monitor->team_starts(team);
}

struct status team_set_up(struct team *team, const struct launch *launch) {
  uint32_t threads = launch->grid.threads;
  uint32_t warp_size = launch->kernel->warp_size;
  char *stacks[threads];
  TRY(stacks_take(stacks, threads, launch->stack_bytes));
  team->launch = launch;
  team->failure[0] = '\0';
  team->failed_lane = NULL;
  team->warp_count = divide_up(threads, warp_size);
  for (uint32_t i = 0; i < team->warp_count; i++)
    team->warps[i] = (struct warp){.lanes = &team->lanes[(size_t)i * warp_size]};
  for (uint32_t i = 0; i < threads; i++)
    team->lanes[i] = (struct lane){
        .stack = stacks[i],
        .stack_top = stacks[i] + launch->stack_bytes - i * STACK_STAGGER % STACK_STAGGER_PERIOD,
        .team = team,
        .warp = &team->warps[i / warp_size],
        .thread = i,
        .index = i % warp_size,
    };
  // A GPU leaves there whatever the last team did. Zeros would hide a read of it.
  size_t shared_bytes = round_up(team_shared_bytes(launch) + 1, BACKEND_ALIGNMENT);
  team->shared =
      memset(allocated(aligned_alloc(BACKEND_ALIGNMENT, shared_bytes)), 0xa5, shared_bytes);
  return OK;
}

void team_tear_down(struct team *team) {
  uint32_t threads = team->launch->grid.threads;
  char *stacks[threads];
  for (uint32_t i = 0; i < threads; i++)
    stacks[i] = team->lanes[i].stack;
  stacks_return(stacks, threads);
  free(team->shared);
}
