#include "order.h"
#include "support/spin.h"

enum {
  REMEMBERED_TICKS = 1 << 18,
  // Words whose addresses hash alike share one, which can only add order.
  CHANNEL_BITS = 16,
};

static _Atomic uint64_t ticks;
static _Atomic uint32_t latest_launch;

// A thread may lose its core between two stores, for more than a lap of this ring. So each fact has
// a word to itself, together with the tick that it is about.
static struct {
  uint64_t start, number, launch_start;
} owners[REMEMBERED_TICKS];

#define REMEMBER(time, fact, value)                                                                \
  POKE(owners[(time) % REMEMBERED_TICKS].fact, (uint64_t)(time) << 32 | (value))

static uint32_t recall(const uint64_t *fact, uint32_t time, uint32_t if_forgotten) {
  uint64_t word = PEEK(*fact);
  return word >> 32 == time ? (uint32_t)word : if_forgotten;
}

// The releases of one word. A thread learns nothing from its own, nor a team about other teams.
struct channel {
  pthread_mutex_t lock;
  uint32_t latest, team, thread;
  uint32_t by_other_thread, by_other_team; // than the one that made the latest
};

static struct channel channels[2][1 << CHANNEL_BITS]; // the second are those of locks

static uint32_t tick(struct team_notes *team) {
  team->now = ++ticks;
  team->start = team->start ?: team->now;
  REMEMBER(team->now, start, team->start);
  REMEMBER(team->now, number, team->number);
  REMEMBER(team->now, launch_start, team->launch->start);
  return team->now;
}

bool is_of_other_team(const struct team_notes *team, uint32_t time) {
  return recall(&owners[time % REMEMBERED_TICKS].start, time, team->start) != team->start;
}

struct owner order_owner(uint32_t time) {
  return (struct owner){recall(&owners[time % REMEMBERED_TICKS].number, time, UNKNOWN_TEAM),
                        recall(&owners[time % REMEMBERED_TICKS].launch_start, time, 0)};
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

void order_fence(struct lane_notes *lane) {
  lane->before_fence = lane->team->now;
  lane->released = tick(lane->team);
}

static struct channel *channel_of(uintptr_t address, bool is_lock) {
  return &channels[is_lock][address * 0x9e3779b97f4a7c15 >> (64 - CHANNEL_BITS)];
}

void order_release(const struct lane_notes *lane, uintptr_t address, bool is_unlock) {
  if (!lane->released)
    return;
  struct channel *channel = channel_of(address, is_unlock);
  lock_soon(&channel->lock);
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
  pthread_mutex_unlock(&channel->lock);
}

static void acquire(struct lane_notes *lane, struct channel *channel, uint32_t *of_other_teams) {
  if (PEEK(channel->latest) < lane->launch_start)
    return;
  lock_soon(&channel->lock);
  bool is_own_team = channel->team == lane->team_start;
  bool is_own = is_own_team && channel->thread == lane->thread;
  lane->team_known = MAX(lane->team_known, is_own ? channel->by_other_thread : channel->latest);
  *of_other_teams = MAX(*of_other_teams, is_own_team ? channel->by_other_team : channel->latest);
  pthread_mutex_unlock(&channel->lock);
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
