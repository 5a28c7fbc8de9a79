// A construct's data environment: OpenMP's rules for map and motion clauses.
//
// Each step decides everything under the table's lock, as OpenMP wants of a construct, and moves
// the data after letting go of it. Until the data has arrived or left, its mapping is busy, and
// other constructs that name it wait. They wait before they take anything, so none waits in a ring.
#ifndef FERRY_CONSTRUCT_H
#define FERRY_CONSTRUCT_H

#include "abi.h"
#include "batch.h"
#include "device.h"
#include "event.h"

#include <string.h>

struct item {
  char *base;
  char *begin;
  size_t size;
  uint64_t type; // enum map_type
  const char *name;
  int32_t clause; // its index in the map clauses, or FROM_MAPPER
  // If not 0, an update concerns only `width` bytes in every `pitch`, all in one mapping.
  uint32_t width, pitch;

  struct mapping *mapping; // pinned; NULL if the item is not present
  bool is_counted;         // the construct holds a reference on the mapping through it
  bool is_maker;           // of its mapping
  bool is_ender;           // likewise
  char *private_copy;      // of a private item
  void *private_block;
  char *result_slot; // of the queue: where to put it if it is packed
};
enum { FROM_MAPPER = -1 };

static inline bool has(const struct item *item, uint64_t type) { return item->type & type; }

// Whether the item has storage in the table, as opposed to being a value, a private copy, or only
// an order to attach.
static inline bool is_mapped_kind(const struct item *item) {
  return !has(item, MAP_LITERAL | MAP_PRIVATE | MAP_ATTACH);
}

// Whether it is a pointer or a reference inside a lambda.
static inline bool is_capture(const struct item *item) {
  return has(item, MAP_LITERAL) && has(item, MAP_POINTER_AND_OBJECT);
}

static inline struct range item_range(const struct item *item) {
  return range_of(item->begin, is_mapped_kind(item) ? item->size : 0);
}

// A pointer that is merely near its mapping, or only asks for its address, takes no reference.
static inline bool takes_reference(const struct item *item) {
  return item->size || (range_contains(item->mapping->host, range_of(item->begin, 1)) &&
                        !has(item, MAP_RETURN_ADDRESS));
}

static inline void *pointer_at(const void *address) {
  void *pointer;
  memcpy((void *)&pointer, address, sizeof pointer);
  return pointer;
}

static inline char *item_base(const struct item *item) {
  return has(item, MAP_POINTER_AND_OBJECT | MAP_ATTACH) ? pointer_at(item->base) : item->base;
}

struct construct {
  struct device *device;
  struct queue *queue;
  struct journal *journal; // NULL unless it is observed
  VECTOR(struct item) items;
  struct batch uploads, downloads; // planned under the lock, and made after it
  size_t next_attachment;          // a guess for mapping_attachments_from
  struct mapping *recent;          // the last that this pass has found
  const struct item *expanding;    // the item whose mapper is running
  uint64_t pass;
  bool is_visit;    // it holds only what construct_visit took
  bool may_pack;    // all that it maps anew is unmapped right after its kernel
  bool was_awaited; // another construct had to wait for one of its packed items
};

static inline bool is_new(const struct construct *construct, const struct mapping *mapping) {
  return mapping->made_in == construct->pass;
}

// Lists the items, with those of user-defined mappers.
void construct_list(struct construct *construct, struct device *device,
                    const struct map_clauses *clauses);
// Does that, tells the observers, and takes a queue.
void construct_open(struct construct *construct, enum operation_kind kind, struct device *device,
                    const struct map_clauses *clauses);
// Finishes the queue's work and gives everything back.
void construct_close(struct construct *construct);

// For a mapper function's calls.
void construct_add_component(struct construct *construct, struct item component);

// When this returns, the items' data is on the device or ahead of any kernel in the queue.
void construct_enter(struct construct *construct);
// Does the same if that takes no change to the table and no copy. Otherwise false, with nothing
// done.
bool construct_visit(struct construct *construct);
// For construct_leave. False if some items are left for it to unmap.
bool construct_end_visit(struct construct *construct);
// Waits for the kernel, and unmaps the items that this construct entered.
void construct_leave(struct construct *construct);
// Unmaps the items that an earlier construct entered.
void construct_exit(struct construct *construct);
void construct_update(struct construct *construct);

// What the item's base address or base pointer is on the device, after construct_enter.
void *item_device_base(const struct item *item);

#endif
