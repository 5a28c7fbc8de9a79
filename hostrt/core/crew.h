// Threads that help with the pieces of a job, so that one copy can use several cores.
//
// A job's owner offers pieces and runs them too. It never needs a helper, and waits only for the
// pieces that one has begun. So a helper may be late, or fail to start.
//
// Pieces are taken by ticket. A post's tickets go on counting from one job to the next, so a slow
// helper cannot take one twice, and it reads the job only once it holds a piece of it.
#ifndef FERRY_CREW_H
#define FERRY_CREW_H

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { CREW_POSTS = 32 };

// How long a helper looks for work before it sleeps. Longer burns a core, and shorter makes it
// late for the copy back after a short kernel.
enum { CREW_LINGER_NS = 200 * 1000 };

// Where one job at a time is offered.
struct crew_post {
  _Alignas(64) _Atomic uint64_t taken, offered;
  uint64_t first; // the ticket of the job's first piece
  void (*run)(void *job, size_t piece);
  void *job;
  uint32_t helpers; // that the job can keep busy
};

struct crew {
  struct crew_post posts[CREW_POSTS];
  _Atomic uint32_t active; // a bit for each post
  _Atomic uint32_t wanted, started, asleep;
  sem_t alarm;

  pthread_mutex_t lock; // for setting up, which helpers take no part in
  bool is_set_up;
  cpu_set_t cpus;
  uint32_t most_helpers;
};

void crew_init(struct crew *crew);

// The caller must have the post to itself. `run` has to tell the owner when a piece is done.
struct crew_post *crew_open(struct crew *crew, uint32_t index, void (*run)(void *, size_t),
                            void *job, size_t helpers);
// Raises the number of pieces on offer to this many since the job's start.
void crew_offer(struct crew *crew, struct crew_post *post, size_t pieces);
// False if no piece is on offer.
bool crew_run_piece(struct crew_post *post);
// Once all that were offered are done.
void crew_close(struct crew *crew, struct crew_post *post);

#endif
