// One team, run by one host thread. Each GPU thread is a lane with a fiber of its own, and runs
// until it has to wait: at a barrier, at an operation among the lanes of its warp, or in a loop
// that polls memory.
#ifndef FERRY_SIM_TEAM_H
#define FERRY_SIM_TEAM_H

#include "program.h"

enum { SIM_MIN_WARP_SIZE = 32, SIM_MAX_WARP_SIZE = 64 };

struct launch {
  const struct sim_kernel *kernel;
  struct grid grid;
  void **arguments;
  size_t stack_bytes;
  uint64_t seed; // of the order in which lanes, warps and teams run; 0 for their own order
  void *notes;   // the monitor's

  // amdgcn code reads its geometry from the HSA packet and the hidden kernel arguments.
  struct {
    uint16_t header, dimensions;
    uint16_t threads[3], reserved;
    uint32_t grid_threads[3];
    char rest[40];
  } packet;
  struct {
    uint32_t teams[3];
    uint16_t threads[3];
    char others[102];
    uint32_t dynamic_shared_bytes;
    char rest[132];
  } hidden_arguments;
};

// The program's variables, and then the launch's dynamic memory.
static inline size_t team_shared_bytes(const struct launch *launch) {
  return launch->kernel->program->shared_bytes + launch->grid.shared_bytes;
}

// The sites of a lane's outermost calls, from the top bits down, and then its own. Lanes compare as
// their places in the program's text would if all were inlined.
typedef unsigned __int128 place_t;

// Each lane that has not ended is in one of these sets, or running.
struct warp {
  uint64_t live;
  uint64_t ready;
  uint64_t polling; // ready again in the team's next round
  uint64_t at_barrier;
  uint64_t at_mask; // waiting for the lanes that it has named
  uint64_t at_site; // waiting for whichever lanes come to the same instruction
  struct lane *lanes;
  uint64_t values[SIM_MAX_WARP_SIZE]; // what the lanes last released together had brought
};

struct lane {
  void *stack_pointer;
  char *stack, *stack_top;
  struct team *team;
  struct warp *warp;
  uint32_t thread; // in the team
  uint32_t index;  // in the warp
  uint32_t polls_left;
  uint32_t barrier, quorum;
  uint32_t site;
  uint32_t depth; // of the calls that lead there
  place_t calls;
  uint64_t group; // the lanes that it waits for, and then those that came
  uint64_t value;
  bool synchronises; // the warp operation that it waits at orders memory
  void *notes;       // the monitor's
};

enum failure { FAILURE_OTHER, FAILURE_DEADLOCK, FAILURE_BARRIER, FAILURE_STACK, FAILURE_ADDRESS };

struct team {
  const struct launch *launch;
  uint32_t number;
  char *shared;
  void *scheduler; // its stack pointer, while a lane runs
  uint32_t warp_count;
  struct warp warps[SIM_MAX_THREADS / SIM_MIN_WARP_SIZE];
  struct lane lanes[SIM_MAX_THREADS];
  bool has_read_clock; // so what it waits for may be a time
  bool is_watched;     // for a cycle of states, which turns of random length would break up
  uint64_t random;     // under a seed, the state of next_random; otherwise 0
  char failure[256];   // empty while all is well
  enum failure failure_kind;
  const struct lane *failed_lane; // NULL if the failure is no one lane's
};

#define FOR_EACH_LANE(lane, warp, set)                                                             \
  for (uint64_t lane##_rest = (set); lane##_rest; lane##_rest &= lane##_rest - 1)                  \
    for (struct lane *lane = &(warp)->lanes[__builtin_ctzll(lane##_rest)]; lane; (lane) = NULL)

#define FOR_EACH_WARP(warp, team)                                                                  \
  for (__auto_type warp = (team)->warps; (warp) < (team)->warps + (team)->warp_count; (warp)++)

// A number below `bound`. The state stays odd, and so never becomes 0.
static inline uint32_t next_random(uint64_t *state, uint32_t bound) {
  *state *= 0xd1342543de82ef95;
  return (*state >> 32) * bound >> 32;
}

static inline uint64_t random_state(uint64_t seed, uint64_t stream) {
  uint64_t mixed = (seed << 32 ^ stream) * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 | 1;
}

// NULL on a host thread that is not running one.
extern _Thread_local struct lane *this_lane __attribute__((tls_model("initial-exec")));

// --- For the host thread ---

// A team is set up once for a launch, and then started for each team number that it runs.
struct status team_set_up(struct team *team, const struct launch *launch);
void team_tear_down(struct team *team);
void team_start(struct team *team, uint32_t number);

enum round { ROUND_FINISHED, ROUND_FAILED, ROUND_POLLED };

// Runs the lanes until they have ended, or some have polled for a while.
enum round team_run(struct team *team);

// A hash of all that the team's threads hold. If it comes back, they have made no progress.
uint64_t team_fingerprint(const struct team *team);
// Such as "3 poll memory, 125 wait at a barrier".
void team_describe_waits(const struct team *team, char *text, size_t size);

// --- For the running lane ---

void lane_enter(uint32_t site);
void lane_leave(void);
// `quorum` is the number of threads that it waits for, in whole warps.
enum { WHOLE_TEAM = 0 };
void lane_barrier(uint32_t barrier, uint32_t quorum);
// These two return the lanes that took part, whose values are then in the warp's `values`.
uint64_t lane_meet_mask(uint64_t mask, uint64_t value);
uint64_t lane_meet_converged(uint64_t value);
void lane_poll(void);
void lane_yield(void);
_Noreturn void lane_exit(void);
__attribute__((format(printf, 2, 3))) _Noreturn void lane_fail(enum failure kind,
                                                               const char *format, ...);

#endif
