#include "table.h"
#include "pool.h"
#include "support/spin.h"

#include <string.h>

// A spare record saves a call each to malloc and free, and holds 160 bytes.
enum { MOST_SPARES = 4096 };

void table_init(struct table *table, struct pool *pool) {
  *table = (struct table){PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                          PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .pool = pool};
}

void table_lock(struct table *table) {
  if (!SPIN_FOR(pthread_rwlock_trywrlock(&table->lock)))
    pthread_rwlock_wrlock(&table->lock);
}

void table_share(struct table *table) {
  if (!SPIN_FOR(pthread_rwlock_tryrdlock(&table->lock)))
    pthread_rwlock_rdlock(&table->lock);
}

void table_unlock(struct table *table) {
  pthread_rwlock_unlock(&table->lock);
  pool_shed(table->pool);
}

void table_await(struct table *table) {
  pthread_mutex_lock(&table->waiting);
  pthread_rwlock_unlock(&table->lock);
  pthread_cond_wait(&table->settled, &table->waiting);
  pthread_mutex_unlock(&table->waiting);
  table_lock(table);
}

struct mapping *table_find(const struct table *table, struct range host) {
  return (struct mapping *)ranges_find(&table->mappings, host).overlap;
}

// OpenMP's "extended address range": after map(p[10:5]), p itself finds that mapping.
struct mapping *table_find_pointee(const struct table *table, const void *pointer) {
  struct range_search search = ranges_find(&table->mappings, range_of(pointer, 0));
  struct mapping *above = (struct mapping *)search.above;
  struct mapping *below = (struct mapping *)search.below;
  if (search.overlap)
    return (struct mapping *)search.overlap;
  if (above && above->base && above->base <= (uintptr_t)pointer)
    return above;
  return below && below->base >= (uintptr_t)pointer ? below : NULL;
}

struct mapping *table_insert(struct table *table, struct range host, const void *base,
                             void *device) {
  struct mapping *mapping =
      table->spares.count ? table->spares.at[--table->spares.count] : NEW(struct mapping);
  *mapping = (struct mapping){host, (uintptr_t)base, .device = device};
  ranges_insert(&table->mappings, &mapping->host);
  return mapping;
}

static void destroy_if_unused(struct table *table, struct mapping *mapping) {
  if (!mapping->is_removed || mapping->pins)
    return;
  if (mapping->block && (!mapping->sharers || --*mapping->sharers == 0)) {
    pool_return(table->pool, mapping->block);
    free(mapping->sharers);
  }
  free(mapping->attachments.at);
  if (table->spares.count < MOST_SPARES)
    PUSH(table->spares, mapping);
  else
    free(mapping);
}

void table_remove(struct table *table, struct mapping *mapping) {
  ranges_remove(&table->mappings, &mapping->host);
  table_set_busy(table, mapping, false);
  mapping->is_removed = true;
  destroy_if_unused(table, mapping);
}

void table_unpin(struct table *table, struct mapping *mapping) {
  mapping->pins--;
  destroy_if_unused(table, mapping);
}

void table_set_busy(struct table *table, struct mapping *mapping, bool is_busy) {
  table->busy_count += is_busy - mapping->is_busy;
  mapping->is_busy = is_busy;
  if (is_busy || !mapping->was_awaited)
    return;
  pthread_mutex_lock(&table->waiting);
  pthread_cond_broadcast(&table->settled);
  pthread_mutex_unlock(&table->waiting);
}

size_t mapping_attachments_from(const struct mapping *mapping, uintptr_t host, size_t guess) {
  const struct attachment *at = mapping->attachments.at;
  size_t low = 0, high = mapping->attachments.count;
  if (guess <= high && (!guess || at[guess - 1].host < host) &&
      (guess == high || at[guess].host >= host))
    return guess;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (at[middle].host < host)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void mapping_attach(struct mapping *mapping, struct attachment attachment) {
  // Most mappings that hold pointers hold one or two, and there may be millions.
  if (!mapping->attachments.capacity) {
    mapping->attachments.at = NEW(struct attachment);
    mapping->attachments.capacity = 1;
  }
  size_t index = mapping_attachments_from(mapping, attachment.host, mapping->attachments.count);
  size_t later = mapping->attachments.count - index;
  if (!later || mapping->attachments.at[index].host != attachment.host) {
    PUSH(mapping->attachments, attachment);
    memmove(&mapping->attachments.at[index + 1], &mapping->attachments.at[index],
            later * sizeof attachment);
  }
  mapping->attachments.at[index] = attachment;
}
