// Device memory, kept for reuse so that a steady program makes no call to the driver for it.
#ifndef FERRY_POOL_H
#define FERRY_POOL_H

#include "backend/backend.h"
#include "support/ranges.h"

#include <pthread.h>
#include <sys/queue.h>

enum { POOL_CLASSES = 13 };

TAILQ_HEAD(slab_list, slab);

struct pool {
  const struct backend *backend;
  backend_context *context;
  pthread_mutex_t trimming; // a thread that is short of memory waits here for another's releases
  pthread_mutex_t lock;
  struct range_set slabs;
  struct slab_list with_room[POOL_CLASSES];
  struct slab_list idle; // the most recently used first
  _Atomic uint64_t idle_bytes;
  uint64_t idle_limit;
  uint64_t largest_kept; // the idle slab of a larger block comes last, and is shed
  uint64_t live_bytes;
  bool is_exact; // each block is a slab of just its size, and is never used again
};

void pool_init(struct pool *pool, const struct backend *backend, backend_context *context,
               uint64_t idle_limit);

// The block is aligned to BACKEND_ALIGNMENT, or to its size rounded up to a power of two if that
// is less.
struct status pool_allocate(struct pool *pool, size_t size, void **block);

// False if the address is not the pool's. `room` is what is left of its block; 0 if that is idle.
bool pool_find(struct pool *pool, const void *address, size_t *room);

// Gives all idle memory back to the driver.
void pool_trim(struct pool *pool);

// False if `block` did not come from this pool. The device must have finished with it.
bool pool_free(struct pool *pool, void *block);
// Its two halves, for a caller that holds a lock. Only the second may call the driver.
bool pool_return(struct pool *pool, void *block);
void pool_shed(struct pool *pool);

#endif
