// What the simulator tells a tool that watches simulated code. The checker is one (hostrt/check/).
#ifndef FERRY_SIM_MONITOR_H
#define FERRY_SIM_MONITOR_H

#include "team.h"

struct rewriter;

struct monitor {
  // The module is now one for this CPU, and still has its debug information.
  void (*instrument)(struct rewriter *);
  struct status (*program_loaded)(const struct program *);
  void (*program_unloading)(const struct program *);

  // These stand in for mmap and munmap.
  void *(*allocate)(size_t size);
  void (*release)(void *memory);

  // On the thread that launches it.
  void (*launch_starts)(struct launch *);

  // The rest come on the team's host thread.
  void (*team_starts)(struct team *);
  // The team's waiting lanes are about to pass their barrier, or with a `quorum` only some warps.
  void (*barrier_opens)(struct team *, uint32_t quorum);
  // Likewise for these lanes of one warp.
  void (*warp_synchronises)(struct warp *, uint64_t lanes);
  // True if it has told the user why.
  bool (*explain)(const struct team *, enum failure);
};

// NULL if nothing watches. It is set before the first image is loaded.
extern const struct monitor *monitor;

#endif
