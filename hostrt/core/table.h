// The mapping table: which host ranges have storage on a device, and how many hold on to each.
// Everything here is called with the table locked. Those who only share it may look mappings up,
// and change their counts atomically.
#ifndef FERRY_TABLE_H
#define FERRY_TABLE_H

#include "support/ranges.h"
#include "support/util.h"

#include <pthread.h>

struct pool;

// A pointer inside a mapping whose device copy points to device memory. Copies leave it alone.
struct attachment {
  uintptr_t host; // where the pointer is
  void *value;    // of its device copy
};

// The two reference counts. Constructs with ompx_hold use the second, which `delete` cannot clear.
enum counter { COUNTER_DYNAMIC, COUNTER_HOLD, COUNTERS };

struct mapping {
  struct range host;
  uintptr_t base; // the list item's base address, which may lie outside the range
  char *device;
  void *block;       // from the pool; NULL if the storage belongs to someone else
  uint32_t *sharers; // how many mappings are still in the block; NULL if it has only this one
  const char *name;
  VECTOR(struct attachment) attachments; // in the order of their addresses

  uint64_t references[COUNTERS];
  // The passes (see `passes`) that made the mapping, ended it, and last changed each count.
  uint64_t made_in, left_in, counted_in[COUNTERS];
  uint32_t pins;         // constructs that are using it: it outlives them, in the table or not
  uint32_t last_segment; // a guess for batch_add
  uint16_t padding;      // bytes before `device` that belong to no other mapping

  bool is_permanent;  // its reference count is infinite
  bool is_associated; // by omp_target_associate_ptr
  bool is_packed;     // its storage is in the pack of the construct that made it
  // Its data is on its way in or out, or it is packed. Only that construct may use it.
  bool is_busy;
  bool was_awaited;
  bool is_removed;
};

struct table {
  pthread_rwlock_t lock;
  pthread_mutex_t waiting; // taken under the lock, for `settled`
  pthread_cond_t settled;  // a mapping has stopped being busy
  struct range_set mappings;
  VECTOR(struct mapping *) spares;
  struct pool *pool;
  uint64_t busy_count;
  uint64_t passes; // a construct takes a number on its way in, and another on its way out
};

void table_init(struct table *table, struct pool *pool);

void table_lock(struct table *table);
void table_unlock(struct table *table);
// Unlocks the table until some mapping has stopped being busy.
void table_await(struct table *table);

void table_share(struct table *table);
static inline void table_unshare(struct table *table) { pthread_rwlock_unlock(&table->lock); }

// A mapping that overlaps the range; for an empty range, one that holds its address.
struct mapping *table_find(const struct table *table, struct range host);

// The mapping that a pointer points into, or else one whose list item is based there or beyond.
struct mapping *table_find_pointee(const struct table *table, const void *pointer);

struct mapping *table_insert(struct table *table, struct range host, const void *base,
                             void *device);
void table_remove(struct table *table, struct mapping *mapping);
void table_unpin(struct table *table, struct mapping *mapping);
void table_set_busy(struct table *table, struct mapping *mapping, bool is_busy);

static inline void *device_address(const struct mapping *mapping, const void *host) {
  return (void *)((uintptr_t)mapping->device + ((uintptr_t)host - mapping->host.begin));
}

// Whether the device uses the host's own storage.
static inline bool is_in_place(const struct mapping *mapping) {
  return (uintptr_t)mapping->device == mapping->host.begin;
}

void mapping_attach(struct mapping *mapping, struct attachment attachment);

// The index of the first attachment at or after this address. A right `guess` saves the search.
size_t mapping_attachments_from(const struct mapping *mapping, uintptr_t host, size_t guess);

#endif
