// A league starts with one worker thread for each core. Each runs one team after another.
//
// A team that keeps polling is watched, and is stuck while its state keeps coming back. When all
// running teams are stuck, the one that they wait for may not have started, so the league gets
// another worker. If it can have none, and nothing changes for a while (another kernel or the host
// could still write), that is a deadlock.
//
// Under a seed the workers take turns, and only the one whose turn it is changes anything. The
// order then depends on nothing but the seed: not on the cores, and not on the clock.
#include "league.h"
#include "fiber.h"
#include "monitor.h"
#include "support/threads.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
  WATCH_INTERVAL_NS = 2 * 1000 * 1000,
  WATCHED_ROUNDS = 16, // the longest cycle that is seen; each round costs a hash of all stacks
  STUCK_SLEEP_NS = 200 * 1000,
  // Under a seed:
  SEEDED_WORKERS = 4,     // more interleave more teams, and each takes a team's stacks
  SEEDED_ROUND_NS = 5000, // what a round counts for, in place of the clock
};

struct league {
  struct launch launch;
  uint64_t deadlock_ns;
  _Atomic uint64_t next_team;

  pthread_mutex_t lock;
  pthread_cond_t ended;
  uint32_t workers, stuck_workers, most_workers;
  uint64_t all_stuck_since;
  _Atomic bool has_failed;
  char failure[256];

  // Under a seed:
  uint64_t random;
  uint64_t first_team, team_step;
  struct worker *players[SIM_PROCESSORS]; // the `workers`, who take turns
};

struct worker {
  sem_t wake;
  struct league *league;
  struct team team;
};

static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(struct worker *) idle_workers;

static cpu_set_t cores;

static void *work(void *argument);

// This and the next five are called with the league's lock held.
static void record_failure(struct league *league, const char *text) {
  if (!league->has_failed)
    snprintf(league->failure, sizeof league->failure, "%s", text);
  league->has_failed = true;
  pthread_cond_signal(&league->ended);
}

static void add_worker(struct league *league) {
  pthread_mutex_lock(&idle_lock);
  struct worker *worker = idle_workers.count ? idle_workers.at[--idle_workers.count] : NULL;
  pthread_mutex_unlock(&idle_lock);
  if (!worker) {
    worker = NEW(struct worker);
    sem_init(&worker->wake, 0, 0);
    if (!start_helper_thread("ferry-sim", &cores, work, worker)) {
      free(worker);
      record_failure(league, "the host has no thread left to run it on");
      return;
    }
  }
  league->players[league->workers++] = worker;
  worker->league = league;
  if (!league->random)
    sem_post(&worker->wake);
}

static void give_turn(struct league *league) {
  sem_post(&league->players[next_random(&league->random, league->workers)]->wake);
}

static void retire(struct league *league, const struct worker *worker) {
  league->workers--;
  for (uint32_t i = 0; i < league->workers; i++)
    if (league->players[i] == worker)
      league->players[i] = league->players[league->workers];
  if (!league->workers)
    pthread_cond_signal(&league->ended);
  else if (league->random && !league->has_failed)
    give_turn(league);
}

static const char *explained(const struct team *team, enum failure kind, const char *text) {
  return monitor && monitor->explain(team, kind) ? "see the checker's report above" : text;
}

static void handle_standstill(struct league *league, struct team *team) {
  bool has_waiting_teams = league->next_team < league->launch.grid.teams;
  if (has_waiting_teams && league->workers < league->most_workers) {
    add_worker(league);
  } else if (!league->all_stuck_since || team->has_read_clock) {
    team->has_read_clock = false;
    league->all_stuck_since = now_ns();
  } else if (!league->has_failed && now_ns() - league->all_stuck_since > league->deadlock_ns) {
    char waits[128];
    team_describe_waits(team, waits, sizeof waits);
    record_failure(
        league,
        explained(team, FAILURE_DEADLOCK,
                  failure_text(
                      "deadlock: every running team waits for memory that nothing changes%s (in "
                      "team %u: %s)",
                      has_waiting_teams ? ", and the device has no room to start the others" : "",
                      team->number, waits)));
  }
}

struct watch {
  uint64_t due, rounds;
  uint64_t fingerprint;
  uint32_t rounds_left;
  bool is_stuck;
};

static void set_stuck(struct worker *worker, struct watch *watch, bool is_stuck) {
  struct league *league = worker->league;
  if (!is_stuck && !watch->is_stuck)
    return;
  pthread_mutex_lock(&league->lock);
  league->stuck_workers += is_stuck - watch->is_stuck;
  watch->is_stuck = is_stuck;
  if (league->stuck_workers == league->workers)
    handle_standstill(league, &worker->team);
  else
    league->all_stuck_since = 0;
  pthread_mutex_unlock(&league->lock);
}

static void watch_round(struct worker *worker, struct watch *watch) {
  if (!watch->rounds_left) {
    uint64_t now = worker->league->random ? ++watch->rounds * SEEDED_ROUND_NS : now_ns();
    watch->due = watch->due ?: now + WATCH_INTERVAL_NS;
    if (now >= watch->due)
      *watch = (struct watch){.fingerprint = team_fingerprint(&worker->team),
                              .rounds_left = WATCHED_ROUNDS};
  } else if (team_fingerprint(&worker->team) == watch->fingerprint) {
    watch->rounds_left = WATCHED_ROUNDS;
    set_stuck(worker, watch, true);
    nanosleep(&(struct timespec){0, STUCK_SLEEP_NS}, NULL);
  } else if (--watch->rounds_left == 0) {
    set_stuck(worker, watch, false);
  }
  worker->team.is_watched = watch->rounds_left;
}

static void await_turn(struct worker *worker) {
  while (sem_wait(&worker->wake) != 0)
    ;
}

static void pass_turn(struct worker *worker) {
  if (!worker->league->random)
    return;
  give_turn(worker->league);
  await_turn(worker);
}

static struct status run_teams(struct worker *worker) {
  struct league *league = worker->league;
  struct team *team = &worker->team;
  TRY(team_set_up(team, &league->launch));
  enum round round = ROUND_FINISHED;
  uint64_t number;
  while (round == ROUND_FINISHED && (number = league->next_team++) < league->launch.grid.teams) {
    struct watch watch = {0};
    team_start(team, (league->first_team + number * league->team_step) % league->launch.grid.teams);
    pass_turn(worker);
    while ((round = team_run(team)) == ROUND_POLLED && !league->has_failed) {
      watch_round(worker, &watch);
      pass_turn(worker);
    }
    set_stuck(worker, &watch, false);
  }
  struct status status =
      round == ROUND_FAILED
          ? fail(STATUS_FAILED, "%s", explained(team, team->failure_kind, team->failure))
          : OK;
  team_tear_down(team);
  return status;
}

static void find_cores(void) { cores = cpus_of_process(); }

static void *work(void *argument) {
  struct worker *worker = argument;
  catch_faults();
  for (;;) {
    await_turn(worker);
    struct league *league = worker->league;
    struct status status = run_teams(worker);
    pthread_mutex_lock(&idle_lock);
    PUSH(idle_workers, worker);
    pthread_mutex_unlock(&idle_lock);

    pthread_mutex_lock(&league->lock);
    if (status.code != STATUS_OK)
      record_failure(league, status.text);
    retire(league, worker);
    pthread_mutex_unlock(&league->lock);
  }
}

static void describe_grid_to_amdgcn(struct launch *launch) {
  for (int axis = 0; axis < 3; axis++) {
    uint32_t teams = launch->grid.team_shape[axis], threads = launch->grid.thread_shape[axis];
    launch->packet.threads[axis] = launch->hidden_arguments.threads[axis] = threads;
    launch->packet.grid_threads[axis] = teams * threads;
    launch->hidden_arguments.teams[axis] = teams;
    if (!axis || teams * threads > 1)
      launch->packet.dimensions = axis + 1;
  }
  launch->hidden_arguments.dynamic_shared_bytes = launch->grid.shared_bytes;
}

// A step that has no divisor in common with the number of teams comes to each of them once.
static void shuffle_teams(struct league *league) {
  uint32_t teams = league->launch.grid.teams;
  league->random = random_state(league->launch.seed, UINT32_MAX);
  league->first_team = next_random(&league->random, teams);
  do
    league->team_step = 1 + next_random(&league->random, teams);
  while (common_divisor(league->team_step, teams) != 1);
}

struct status league_run(const struct launch *launch, uint64_t deadlock_seconds) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_cores);
  struct league *league = NEW(struct league);
  *league = (struct league){*launch,
                            deadlock_seconds * NS_PER_SECOND,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .ended = PTHREAD_COND_INITIALIZER,
                            .most_workers =
                                MIN(SIM_PROCESSORS, SIM_RESIDENT_THREADS / launch->grid.threads),
                            .team_step = 1};
  if (!launch->packet.dimensions)
    describe_grid_to_amdgcn(&league->launch);
  if (launch->seed)
    shuffle_teams(league);
  uint32_t wanted = launch->seed ? SEEDED_WORKERS : MAX(CPU_COUNT(&cores), 1);
  uint32_t workers = MIN(MIN(wanted, league->most_workers), launch->grid.teams);
  pthread_mutex_lock(&league->lock);
  while (workers--)
    add_worker(league);
  if (league->random && !league->has_failed)
    give_turn(league);
  while (league->workers && !league->has_failed)
    pthread_cond_wait(&league->ended, &league->lock);
  pthread_mutex_unlock(&league->lock);

  // Workers may still be using a league that has failed. The program is about to end.
  if (league->has_failed)
    return fail(STATUS_FAILED, "%s", league->failure);
  free(league);
  return OK;
}
