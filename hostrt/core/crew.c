#include "crew.h"
#include "settings.h"
#include "support/threads.h"
#include "support/util.h"

void crew_init(struct crew *crew) { *crew = (struct crew){.lock = PTHREAD_MUTEX_INITIALIZER}; }

static void set_up(struct crew *crew) {
  crew->cpus = cpus_for_helpers();
  crew->most_helpers = MIN(settings()->copy_threads, MAX((uint64_t)CPU_COUNT(&crew->cpus), 1)) - 1;
  sem_init(&crew->alarm, 0, 0);
  crew->is_set_up = true;
}

// --- Helpers ---

static void *help(void *argument);

// Wakes or starts one helper if too few are up. A lost race only leaves that to the next call.
static void rouse(struct crew *crew) {
  uint32_t asleep = crew->asleep, started = crew->started;
  if (started - asleep >= crew->wanted)
    return;
  if (asleep && atomic_compare_exchange_strong(&crew->asleep, &asleep, asleep - 1))
    sem_post(&crew->alarm);
  else if (!asleep && atomic_compare_exchange_strong(&crew->started, &started, started + 1))
    start_helper_thread("ferry-copy", &crew->cpus, help, crew);
}

static bool run_any_pieces(struct crew *crew) {
  bool has_run = false;
  for (uint32_t posts = crew->active; posts; posts &= posts - 1)
    has_run |= crew_run_piece(&crew->posts[__builtin_ctz(posts)]);
  return has_run;
}

// Waking a thread takes microseconds, so each helper wakes two more and the owner gets on. Without
// a job they would keep each other awake.
static void *help(void *argument) {
  struct crew *crew = argument;
  for (;;) {
    for (int i = 0; i < 2 && crew->active; i++)
      rouse(crew);
    for (uint64_t last_work = now_ns(); now_ns() - last_work < CREW_LINGER_NS;) {
      if (run_any_pieces(crew))
        last_work = now_ns();
      else
        sched_yield();
    }
    crew->asleep++;
    while (sem_wait(&crew->alarm))
      ;
  }
}

// --- Jobs ---

struct crew_post *crew_open(struct crew *crew, uint32_t index, void (*run)(void *, size_t),
                            void *job, size_t helpers) {
  struct crew_post *post = &crew->posts[index];
  post->first = post->offered;
  post->run = run;
  post->job = job;
  post->helpers = 0;
  if (helpers) {
    pthread_mutex_lock(&crew->lock);
    if (!crew->is_set_up)
      set_up(crew);
    post->helpers = MIN(helpers, crew->most_helpers);
    crew->wanted = MAX(post->helpers, crew->active ? crew->wanted : 0);
    crew->active |= 1u << index;
    pthread_mutex_unlock(&crew->lock);
    rouse(crew);
  }
  return post;
}

void crew_offer(struct crew *crew, struct crew_post *post, size_t pieces) {
  if (post->offered == post->first + pieces)
    return;
  post->offered = post->first + pieces;
  if (post->helpers && crew->asleep == crew->started)
    rouse(crew);
}

bool crew_run_piece(struct crew_post *post) {
  uint64_t ticket = post->taken;
  do {
    if (ticket >= post->offered)
      return false;
  } while (!atomic_compare_exchange_weak(&post->taken, &ticket, ticket + 1));
  post->run(post->job, ticket - post->first);
  return true;
}

void crew_close(struct crew *crew, struct crew_post *post) {
  if (crew->active >> (post - crew->posts) & 1)
    crew->active &= ~(1u << (post - crew->posts));
}
