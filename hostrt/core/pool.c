// A slab is one allocation of the back end, cut into blocks of one size. Small sizes share slabs;
// a large block is a slab by itself. An empty slab is idle: it can be cut anew for any size that
// needs a slab of its length, and the oldest go back to the driver when too many are idle or an
// allocation fails.
//
// The driver takes long to allocate, and waits for running kernels before it frees. So it is never
// called under `lock`.
#include "pool.h"
#include "support/util.h"

// Smaller blocks would save little: the driver itself allocates in pages of 2 MiB.
#define SLAB_BYTES (2 * MIB)
#define SMALLEST_BLOCK ((size_t)128)
#define LARGEST_SHARED_BLOCK (SMALLEST_BLOCK << (POOL_CLASSES - 1))

struct slab {
  struct range range;
  TAILQ_ENTRY(slab) link; // in `with_room` or `idle`, or in neither if full
  size_t block_bytes;
  uint32_t live;
  uint32_t fresh; // blocks from here on have never been handed out
  VECTOR(uint16_t) returned;
};

static size_t slab_bytes(const struct slab *slab) { return slab->range.end - slab->range.begin; }
static bool is_full(const struct slab *slab) {
  return slab->live == slab_bytes(slab) / slab->block_bytes;
}

static struct slab_list *list_with_room(struct pool *pool, size_t block_bytes) {
  return &pool->with_room[__builtin_ctzll(block_bytes / SMALLEST_BLOCK)];
}

// Large sizes are rounded to 1/32 of their magnitude, so that near sizes reuse each other's slabs.
// One that is too large to keep gains nothing by that.
static size_t block_bytes_for(const struct pool *pool, size_t size) {
  if (size <= LARGEST_SHARED_BLOCK)
    return MAX(power_of_two_from(size), SMALLEST_BLOCK);
  return round_up(size,
                  MAX(size > pool->idle_limit ? 0 : power_of_two_from(size) / 64, SLAB_BYTES));
}

void pool_init(struct pool *pool, const struct backend *backend, backend_context *context,
               uint64_t idle_limit) {
  *pool = (struct pool){backend,
                        context,
                        PTHREAD_MUTEX_INITIALIZER,
                        PTHREAD_MUTEX_INITIALIZER,
                        .idle_limit = idle_limit,
                        .largest_kept = UINT64_MAX};
  for (int i = 0; i < POOL_CLASSES; i++)
    TAILQ_INIT(&pool->with_room[i]);
  TAILQ_INIT(&pool->idle);
}

// NULL if no more than this is idle.
static struct slab *take_surplus(struct pool *pool, uint64_t idle_limit) {
  pthread_mutex_lock(&pool->lock);
  struct slab *slab = TAILQ_LAST(&pool->idle, slab_list);
  if (slab && pool->idle_bytes <= idle_limit && slab->block_bytes <= pool->largest_kept)
    slab = NULL;
  if (slab) {
    TAILQ_REMOVE(&pool->idle, slab, link);
    pool->idle_bytes -= slab_bytes(slab);
    ranges_remove(&pool->slabs, &slab->range);
  }
  pthread_mutex_unlock(&pool->lock);
  return slab;
}

static void trim(struct pool *pool, uint64_t idle_limit) {
  pthread_mutex_lock(&pool->trimming);
  for (struct slab *slab; (slab = take_surplus(pool, idle_limit));) {
    pool->backend->release(pool->context, MEMORY_DEVICE, (void *)slab->range.begin,
                           slab_bytes(slab));
    free(slab->returned.at);
    free(slab);
  }
  pthread_mutex_unlock(&pool->trimming);
}

void pool_trim(struct pool *pool) { trim(pool, 0); }

void pool_shed(struct pool *pool) {
  if (pool->idle_bytes > pool->idle_limit || pool->largest_kept != UINT64_MAX)
    trim(pool, pool->idle_limit);
}

// `needed` is the least that will do when the device has no room for `bytes`.
static struct status allocate_slab(struct pool *pool, size_t bytes, size_t needed,
                                   struct slab **result) {
  void *memory;
  struct status status = pool->backend->allocate(pool->context, MEMORY_DEVICE, bytes, &memory);
  if (status.code == STATUS_NO_MEMORY) {
    pool_trim(pool);
    bytes = needed;
    status = pool->backend->allocate(pool->context, MEMORY_DEVICE, bytes, &memory);
  }
  TRY(status);
  *result = NEW(struct slab);
  (*result)->range = range_of(memory, bytes);
  return OK;
}

// May let go of the lock meanwhile.
static struct status obtain_slab(struct pool *pool, size_t bytes, size_t needed,
                                 struct slab **result) {
  TAILQ_FOREACH (*result, &pool->idle, link) {
    if (slab_bytes(*result) == bytes && !pool->is_exact) {
      TAILQ_REMOVE(&pool->idle, *result, link);
      pool->idle_bytes -= bytes;
      return OK;
    }
  }
  pthread_mutex_unlock(&pool->lock);
  struct status status = allocate_slab(pool, bytes, needed, result);
  pthread_mutex_lock(&pool->lock);
  if (status.code == STATUS_OK)
    ranges_insert(&pool->slabs, &(*result)->range);
  return status;
}

static struct status take_block(struct pool *pool, size_t size, void **block) {
  size_t block_bytes = block_bytes_for(pool, size);
  struct slab_list *list =
      size <= LARGEST_SHARED_BLOCK && !pool->is_exact ? list_with_room(pool, block_bytes) : NULL;
  struct slab *slab = list ? TAILQ_FIRST(list) : NULL;
  if (!slab) {
    TRY(pool->is_exact
            ? obtain_slab(pool, size, size, &slab)
            : obtain_slab(pool, MAX(block_bytes, SLAB_BYTES), round_up(size, SLAB_BYTES), &slab));
    slab->block_bytes = list ? block_bytes : slab_bytes(slab);
    slab->fresh = 0;
    slab->returned.count = 0;
    if (list)
      TAILQ_INSERT_HEAD(list, slab, link);
  }
  uint32_t index = slab->returned.count ? slab->returned.at[--slab->returned.count] : slab->fresh++;
  *block = (void *)(slab->range.begin + index * slab->block_bytes);
  slab->live++;
  pool->live_bytes += slab->block_bytes;
  if (list && is_full(slab))
    TAILQ_REMOVE(list, slab, link);
  return OK;
}

struct status pool_allocate(struct pool *pool, size_t size, void **block) {
  if (size > PTRDIFF_MAX / 2)
    return fail(STATUS_NO_MEMORY, "no device has that much");
  pthread_mutex_lock(&pool->lock);
  struct status status = take_block(pool, size, block);
  pthread_mutex_unlock(&pool->lock);
  return status;
}

bool pool_find(struct pool *pool, const void *address, size_t *room) {
  pthread_mutex_lock(&pool->lock);
  struct slab *slab = (struct slab *)ranges_find(&pool->slabs, range_of(address, 1)).overlap;
  *room = slab && slab->live
              ? slab->block_bytes - ((uintptr_t)address - slab->range.begin) % slab->block_bytes
              : 0;
  pthread_mutex_unlock(&pool->lock);
  return slab;
}

static void return_block(struct pool *pool, struct slab *slab, uint16_t index) {
  bool was_full = is_full(slab);
  pool->live_bytes -= slab->block_bytes;
  if (--slab->live) {
    PUSH(slab->returned, index);
    if (was_full)
      TAILQ_INSERT_HEAD(list_with_room(pool, slab->block_bytes), slab, link);
    return;
  }
  if (!was_full)
    TAILQ_REMOVE(list_with_room(pool, slab->block_bytes), slab, link);
  if (slab->block_bytes <= pool->largest_kept)
    if (slab_bytes(slab) > pool->idle_limit)
      TAILQ_INSERT_TAIL(&pool->idle, slab, link);
    else
      TAILQ_INSERT_HEAD(&pool->idle, slab, link);
  else
    TAILQ_INSERT_TAIL(&pool->idle, slab, link);
  pool->idle_bytes += slab_bytes(slab);
}

bool pool_return(struct pool *pool, void *block) {
  pthread_mutex_lock(&pool->lock);
  struct slab *slab = (struct slab *)ranges_find(&pool->slabs, range_of(block, 1)).overlap;
  size_t offset = slab ? (uintptr_t)block - slab->range.begin : 0;
  bool is_block = slab && slab->live && offset % slab->block_bytes == 0;
  if (is_block)
    return_block(pool, slab, offset / slab->block_bytes);
  pthread_mutex_unlock(&pool->lock);
  return is_block;
}

bool pool_free(struct pool *pool, void *block) {
  bool is_block = pool_return(pool, block);
  pool_shed(pool);
  return is_block;
}
