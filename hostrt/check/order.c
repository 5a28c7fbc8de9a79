#include "order.h"

#include <stdatomic.h>

enum {
  REMEMBERED_TICKS = 1 << 18,
  // Words whose addresses hash alike share one, which can only add order.
  CHANNEL_BITS = 16,
};

static _Atomic uint64_t ticks;
static _Atomic uint32_t latest_launch;
static struct owner owners[REMEMBERED_TICKS];

// The releases of one word. A thread learns nothing from its own, nor a team about other teams.
struct channel {
  atomic_flag is_busy;
  uint32_t latest, team, thread;
  uint32_t by_other_thread, by_other_team; // than the one that made the latest
};

static struct channel channels[2][1 << CHANNEL_BITS]; // the second are those of locks

static uint32_t tick(struct team_notes *team) {
  team->now = ++ticks;
  team->start = team->start ?: team->now;
  owners[team->now % REMEMBERED_TICKS] =
      (struct owner){team->start, team->number, team->launch->start, team->now};
  return team->now;
}

// A thread that loses its core in `tick` may write its entry a whole lap late.
struct owner order_owner(uint32_t time) {
  struct owner owner = owners[time % REMEMBERED_TICKS];
  return owner.time == time ? owner : (struct owner){0};
}

bool order_is_exhausted(void) { return ticks > UINT32_MAX; }

uint32_t order_launch_starts(void) { return latest_launch = ++ticks; }

void order_team_starts(struct team *team) {
  struct team_notes *notes = notes_of_team(team);
  tick(notes);
  for (uint32_t i = 0; i < team->launch->grid.threads; i++)
    notes->lanes[i].team_start = notes->lanes[i].team_known = notes->start;
}

// Lanes that do not take part are idle workers, or have ended.
void order_barrier_opens(struct team *team) {
  struct team_notes *notes = notes_of_team(team);
  uint32_t now = tick(notes);
  for (uint32_t i = 0; i < team->launch->grid.threads; i++)
    notes->lanes[i].team_known = now;
}

void order_warp_synchronises(struct warp *warp, uint64_t lanes) {
  uint32_t now = tick(notes_of_team(warp->lanes->team)), team_known = 0;
  FOR_EACH_LANE (lane, warp, lanes)
    team_known = MAX(team_known, notes_of(lane)->team_known);
  FOR_EACH_LANE (lane, warp, lanes) {
    notes_of(lane)->warp_known = now;
    notes_of(lane)->team_known = team_known;
  }
}

void order_fence(struct lane_notes *lane) { lane->released = tick(lane->team); }

static struct channel *channel_of(uintptr_t address, bool is_lock) {
  return &channels[is_lock][address * 0x9e3779b97f4a7c15 >> (64 - CHANNEL_BITS)];
}

static void lock_channel(struct channel *channel) {
  while (atomic_flag_test_and_set_explicit(&channel->is_busy, memory_order_acquire))
    __builtin_ia32_pause();
}

static void unlock_channel(struct channel *channel) {
  atomic_flag_clear_explicit(&channel->is_busy, memory_order_release);
}

void order_release(const struct lane_notes *lane, uintptr_t address, bool is_unlock) {
  if (!lane->released)
    return;
  struct channel *channel = channel_of(address, is_unlock);
  lock_channel(channel);
  bool is_other_team = channel->team != lane->team_start;
  uint32_t older = MIN(channel->latest, lane->released);
  if (is_other_team)
    channel->by_other_team = MAX(channel->by_other_team, older);
  if (is_other_team || channel->thread != lane->thread)
    channel->by_other_thread = MAX(channel->by_other_thread, older);
  if (lane->released > channel->latest) {
    channel->team = lane->team_start;
    channel->thread = lane->thread;
    POKE(channel->latest, lane->released);
  }
  unlock_channel(channel);
}

static void acquire(struct lane_notes *lane, struct channel *channel, uint32_t *of_other_teams) {
  if (PEEK(channel->latest) < lane->launch_start)
    return;
  lock_channel(channel);
  bool is_own_team = channel->team == lane->team_start;
  bool is_own = is_own_team && channel->thread == lane->thread;
  lane->team_known = MAX(lane->team_known, is_own ? channel->by_other_thread : channel->latest);
  *of_other_teams = MAX(*of_other_teams, is_own_team ? channel->by_other_team : channel->latest);
  unlock_channel(channel);
}

// What earlier teams have left at a team-shared address is nothing to this one.
void order_acquire(struct lane_notes *lane, uintptr_t address) {
  struct team_notes *team = lane->team;
  uint32_t ignored = 0;
  bool is_shared = is_team_shared(team, address);
  acquire(lane, channel_of(address, false), is_shared ? &ignored : &team->known);
  acquire(lane, channel_of(address, true), is_shared ? &ignored : &team->known_by_lock);
  // Or the lane's next accesses would seem older than what it has just learnt of, or than a
  // region that it has waited for.
  if (MAX(lane->team_known, latest_launch) > team->now)
    tick(team);
}
