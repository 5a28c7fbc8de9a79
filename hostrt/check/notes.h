// What the checker keeps beside the simulator's launches, teams and lanes.
#ifndef FERRY_CHECK_NOTES_H
#define FERRY_CHECK_NOTES_H

#include "backend/sim/team.h"
#include "objects.h"

#define UNKNOWN_TEAM UINT32_MAX

struct launch_notes {
  uint32_t start;       // a tick of order.h
  const char *position; // of the region
  uint32_t threads;
  bool is_generic;
  bool shares_host_memory;
  const struct kernel_launch *event; // NULL for constructors and destructors
};

struct lane_notes {
  // Copies, which spare each access a load or two.
  uintptr_t stack;
  size_t stack_bytes;
  uint32_t thread, launch_start, team_start;

  uint32_t team_known, warp_known, before_fence, released; // see order.h
  uint32_t site;                                           // of the latest call or atomic operation
  uintptr_t recursion_top; // the stack pointer at its outermost recursive call
  bool has_recursed_deeply;
  struct team_notes *team;
};

// Where one thread waited, while another was at a different barrier.
struct whereabouts {
  uint32_t thread, site;
  bool has_ended;
};

struct team_notes {
  const struct team *team;
  const struct launch_notes *launch;
  struct range shared;
  uint32_t number, warp_size;
  uint32_t start, now, known, known_by_lock; // see order.h
  const struct object *recent;               // the last that was looked up
  bool has_parted;
  struct whereabouts parted[2];
  struct lane_notes *lanes;
};

static inline struct lane_notes *notes_of(const struct lane *lane) { return lane->notes; }

static inline struct team_notes *notes_of_team(const struct team *team) {
  return notes_of(team->lanes)->team;
}

static inline bool is_initial_thread(const struct launch_notes *launch, uint32_t thread) {
  return launch->is_generic && thread == launch->threads - 1;
}

static inline bool is_team_shared(const struct team_notes *team, uintptr_t address) {
  return address - team->shared.begin < range_size(team->shared);
}

#endif
