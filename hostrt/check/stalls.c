#include "stalls.h"
#include "findings.h"
#include "hooks.h"
#include "sites.h"

// The checker's own calls must not overflow the stack, as they may hold its locks.
enum { STACK_RESERVE = 64 << 10 };

size_t recursion_limit;

static struct finding_key key_of(enum finding_kind kind, const struct team_notes *team) {
  return (struct finding_key){kind, .position = team->launch->position};
}

#define BARRIER_HEADLINE "a barrier that not all threads reach"
#define BARRIER_ADVICE                                                                             \
  "move the barrier, or the loop or `single` that ends in one, out of the branch that only some "  \
  "threads take"

static void detail_threads(const struct team_notes *team, uint32_t thread, uint32_t count,
                           const char *state, uint32_t site) {
  finding_detail("%s%s: %s%s", thread_text(team->launch, thread, team->number),
                 count > 1 ? intern(" and %u more", count - 1) : "", state,
                 at_text(site_at(site).position));
}

// --- Barriers that open all the same ---

static void report_parting(const struct team_notes *team) {
  if (!finding_begin(key_of(FINDING_BARRIER, team)))
    return;
  const struct whereabouts *parted = team->parted;
  // The end of a region has the line of its start, which is before any barrier in it.
  finding_headline(position_of(team, later_site(parted[0].site, parted[1].site)), BARRIER_HEADLINE);
  for (size_t i = 0; i < COUNT_OF(team->parted); i++)
    detail_threads(team, parted[i].thread, 1, parted[i].has_ended ? "ended" : "at a barrier",
                   parted[i].site);
  finding_advice(BARRIER_ADVICE);
}

static struct whereabouts whereabouts_of(const struct lane *lane) {
  bool has_ended = !(lane->warp->live >> lane->index & 1);
  return (struct whereabouts){lane->thread, has_ended ? NO_SITE : notes_of(lane)->site, has_ended};
}

// The hardware lets warps meet at different barriers, and counts those that have ended as arrived.
// An AMD GPU has one instruction for all barriers, also those that are meant to be met so. There it
// takes a thread that has passed fewer barriers than another to show a bug.
void check_barrier(struct team *team) {
  struct team_notes *notes = notes_of_team(team);
  const struct lane *first = NULL, *apart = NULL, *ended = NULL;
  uint32_t waiting = 0;
  if (notes->launch->is_generic)
    return;
  FOR_EACH_WARP (warp, team) {
    waiting += __builtin_popcountll(warp->live);
    FOR_EACH_LANE (lane, warp, warp->live) {
      first = first ?: lane;
      apart = apart ?: lane->site != first->site ? lane : NULL;
    }
  }
  for (uint32_t i = 0; waiting < team->launch->grid.threads && !ended; i++)
    ended = whereabouts_of(&team->lanes[i]).has_ended ? &team->lanes[i] : NULL;
  // OpenMPOpt ends all threads but one in a kernel that has no parallel region.
  if (waiting == 1 && !notes->has_parted)
    return;
  if (first && (apart || ended) && !notes->has_parted) {
    notes->has_parted = true;
    notes->parted[0] = whereabouts_of(first);
    notes->parted[1] = whereabouts_of(apart ?: ended);
  }
  if (ended || (apart && !team->launch->kernel->program->is_amdgcn))
    report_parting(notes);
}

// --- Deadlocks ---

static const char *state_of(const struct lane *lane) {
  const struct warp *warp = lane->warp;
  uint64_t bit = 1ull << lane->index;
  return !(warp->live & bit)      ? "ended"
         : warp->at_barrier & bit ? "at a barrier"
         : warp->polling & bit    ? "spinning"
                                  : "waiting for others of the warp";
}

static void detail_waits(const struct team *team) {
  enum { MOST_GROUPS = 6 };
  struct group {
    const char *state, *position;
    uint32_t thread, count, site;
  } groups[MOST_GROUPS];
  size_t count = 0;
  for (const struct lane *lane = team->lanes; lane < team->lanes + team->launch->grid.threads;
       lane++) {
    uint32_t site = whereabouts_of(lane).site;
    struct group own = {state_of(lane), site_at(site).position, lane->thread, .site = site};
    size_t i = 0;
    while (i < count && (groups[i].state != own.state || groups[i].position != own.position))
      i++;
    if (i == count && count < MOST_GROUPS)
      groups[count++] = own;
    if (i < count)
      groups[i].count++;
  }
  for (const struct group *group = groups; group < groups + count; group++)
    detail_threads(notes_of_team(team), group->thread, group->count, group->state, group->site);
}

static void report_deadlock(const struct team *team) {
  const struct team_notes *notes = notes_of_team(team);
  uint32_t barrier = NO_SITE, spin = NO_SITE;
  bool spins = false;
  FOR_EACH_WARP (warp, team) {
    spins |= warp->polling != 0;
    FOR_EACH_LANE (lane, warp, warp->at_barrier)
      barrier = later_site(barrier, notes_of(lane)->site);
    FOR_EACH_LANE (lane, warp, warp->polling)
      spin = later_site(spin, notes_of(lane)->site);
  }
  if (!finding_begin(key_of(spins ? FINDING_DEADLOCK : FINDING_BARRIER, notes)))
    return;
  finding_headline(position_of(notes, spins ? spin : barrier),
                   spins ? "deadlock" : BARRIER_HEADLINE);
  detail_waits(team);
  finding_advice(spins ? "see that all threads reach each barrier, that each lock is initialised "
                         "and unset again, and that no team waits for another"
                       : BARRIER_ADVICE);
}

// --- Stacks ---

static void report_overflow(const struct lane *lane) {
  const struct team_notes *team = notes_of_team(lane->team);
  if (!finding_begin(key_of(FINDING_STACK, team)))
    return;
  finding_headline(position_of(team, notes_of(lane)->site), "stack overflow");
  finding_detail("%s has used up the simulator's stack of %s",
                 thread_text(team->launch, lane->thread, team->number),
                 size_text(lane->team->launch->stack_bytes).text);
  finding_advice("end the recursion sooner, move large local arrays to mapped memory, or raise "
                 "FERRY_STACK_SIZE");
}

static void report_recursion(const struct lane_notes *lane) {
  const struct team_notes *team = lane->team;
  if (!finding_begin(key_of(FINDING_RECURSION, team)))
    return;
  finding_headline(position_of(team, lane->site), "recursion that may overflow a GPU's stack");
  finding_detail("%s has used more than the %s that a GPU would give it",
                 thread_text(team->launch, lane->thread, team->number),
                 size_text(recursion_limit).text);
  finding_advice("recurse less deeply, or raise FERRY_STACK_SIZE until this warning goes");
}

void hook_call(uintptr_t address, uint32_t tag) {
  struct lane_notes *lane = notes_of(this_lane);
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  lane->site = tag & TAG_SITE ?: lane->site;
  if (frame - lane->stack < STACK_RESERVE)
    lane_fail(FAILURE_STACK, "it overflowed its stack");
  if (!(tag & TAG_RECURSES))
    return;
  lane->recursion_top = MAX(lane->recursion_top, frame);
  if (lane->recursion_top - frame > recursion_limit && !lane->has_recursed_deeply) {
    lane->has_recursed_deeply = true;
    report_recursion(lane);
  }
}

bool explain_failure(const struct team *team, enum failure kind) {
  if (kind == FAILURE_STACK)
    report_overflow(team->failed_lane);
  else if (kind == FAILURE_DEADLOCK || kind == FAILURE_BARRIER)
    report_deadlock(team);
  return kind != FAILURE_OTHER && kind != FAILURE_ADDRESS;
}
