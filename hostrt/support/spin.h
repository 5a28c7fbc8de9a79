// For locks that are held for about a microsecond.
#ifndef FERRY_SPIN_H
#define FERRY_SPIN_H

#include "util.h"

#include <pthread.h>

// A thread that sleeps on a lock wakes 50 us late or more. A longer spin would only keep the core
// from a holder that has lost its own.
enum { SPIN_NS = 20 * 1000 };

// Whether one of pthread's try-lock calls succeeds soon.
#define SPIN_FOR(attempt)                                                                          \
  ({                                                                                               \
    bool has_it = (attempt) == 0;                                                                  \
    for (uint64_t spin_end = has_it ? 0 : now_ns() + SPIN_NS; !has_it && now_ns() < spin_end;)     \
      has_it = (attempt) == 0;                                                                     \
    has_it;                                                                                        \
  })

static inline void lock_soon(pthread_mutex_t *lock) {
  if (!SPIN_FOR(pthread_mutex_trylock(lock)))
    pthread_mutex_lock(lock);
}

#endif
