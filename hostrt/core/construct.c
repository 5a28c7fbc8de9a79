#include "construct.h"
#include "journal.h"
#include "plan.h"
#include "report.h"
#include "storage.h"

#include <inttypes.h>

void *item_device_base(const struct item *item) {
  if (has(item, MAP_LITERAL))
    return item->base;
  if (item->private_copy)
    return item->private_copy - (item->begin - item->base);
  return item->mapping ? device_address(item->mapping, item_base(item)) : item_base(item);
}

// --- Looking items up ---

static struct table *table_of(struct construct *construct) { return &construct->device->table; }

static bool await_mapping(struct table *table, struct mapping *mapping) {
  if (!mapping || !mapping->is_busy)
    return false;
  mapping->was_awaited = true;
  table_await(table);
  return true;
}

static bool await_item(struct table *table, const struct item *item) {
  if (has(item, MAP_PRIVATE) || (has(item, MAP_LITERAL) && !is_capture(item)))
    return false;
  struct range range = item_range(item);
  return await_mapping(table, range.begin == range.end ? table_find_pointee(table, item->begin)
                                                       : table_find(table, range)) ||
         (has(item, MAP_POINTER_AND_OBJECT | MAP_ATTACH) &&
          await_mapping(table, table_find(table, range_of(item->base, 0))));
}

// Takes the table's lock at a moment when none of the items is busy.
static void begin_pass(struct construct *construct) {
  struct table *table = table_of(construct);
  table_lock(table);
  for (size_t i = 0; table->busy_count && i < construct->items.count;)
    i = await_item(table, &construct->items.at[i]) ? 0 : i + 1;
  construct->pass = ++table->passes;
  construct->recent = NULL;
}

// The items of a mapper or of a strided section come back to one mapping again and again.
static struct mapping *find_range(struct construct *construct, struct range range) {
  if (construct->recent && range_contains(construct->recent->host, range))
    return construct->recent;
  struct mapping *mapping = table_find(table_of(construct), range);
  construct->recent = mapping ?: construct->recent;
  return mapping;
}

// Under unified_shared_memory, an item that is not mapped is used where it is.
static bool needs_storage(const struct construct *construct, const struct item *item) {
  return !construct->device->shares_host_memory || has(item, MAP_CLOSE);
}

// Clang orders a construct's items as it likes, so a part may have been mapped just before its
// whole. Takes such mappings back, and returns any other that overlaps the whole.
static struct mapping *withdraw_parts(struct construct *construct, struct range whole) {
  struct table *table = table_of(construct);
  struct mapping *part;
  while ((part = table_find(table, whole)) && is_new(construct, part) &&
         range_contains(whole, part->host)) {
    FOR_EACH (item, construct->items)
      if (item->mapping == part) {
        item->mapping = NULL;
        item->is_maker = false;
        table_unpin(table, part);
      }
    table_remove(table, part);
    construct->recent = NULL;
  }
  return part;
}

// An implicit map is content with the part of a variable that is present.
static struct mapping *find_item(struct construct *construct, const struct item *item) {
  struct table *table = table_of(construct);
  struct range range = item_range(item);
  struct mapping *mapping =
      item->size ? find_range(construct, range) : table_find_pointee(table, item->begin);
  if (mapping && item->size && !range_contains(mapping->host, range) && !has(item, MAP_IMPLICIT) &&
      (mapping = withdraw_parts(construct, range)))
    fatal("%s (%s at %#" PRIxPTR ") overlaps in part with %s, which is already mapped (%s at "
          "%#" PRIxPTR "); map the whole of it first",
          item_text(item->name).text, size_text(item->size).text, range.begin,
          item_text(mapping->name).text, size_text(mapping->host.end - mapping->host.begin).text,
          mapping->host.begin);
  // What another of the construct's items has just mapped was not present on entry.
  if (has(item, MAP_PRESENT) && (!mapping || (item->size && is_new(construct, mapping))) &&
      needs_storage(construct, item))
    fatal("%s (%s at %#" PRIxPTR ") has the present modifier, but is not mapped",
          item_text(item->name).text, size_text(item->size).text, range.begin);
  return mapping;
}

static void pin(struct item *item, struct mapping *mapping) {
  item->mapping = mapping;
  if (!mapping)
    return;
  mapping->pins++;
  item->is_counted = takes_reference(item);
}

static void pin_present_items(struct construct *construct) {
  FOR_EACH (item, construct->items)
    if (is_mapped_kind(item))
      pin(item, find_item(construct, item));
}

// A construct changes a reference count once, however many of its items share the mapping. Returns
// that count if this is the time.
static uint64_t *count_to_change(struct construct *construct, const struct item *item) {
  enum counter counter = has(item, MAP_HOLD) ? COUNTER_HOLD : COUNTER_DYNAMIC;
  struct mapping *mapping = item->mapping;
  if (!item->is_counted || mapping->counted_in[counter] == construct->pass)
    return NULL;
  mapping->counted_in[counter] = construct->pass;
  return &mapping->references[counter];
}

static bool is_unreferenced(const struct mapping *mapping) {
  return !mapping->is_permanent && !mapping->references[COUNTER_DYNAMIC] &&
         !mapping->references[COUNTER_HOLD];
}

// Ends a pass: lets go of the lock, and enqueues what was planned under it.
static void run_copies(struct construct *construct) {
  JOURNAL(items, construct);
  table_unlock(table_of(construct));
  JOURNAL(before_copies, construct);
  batch_run(&construct->uploads, construct->queue, HOST_TO_DEVICE);
  batch_run(&construct->downloads, construct->queue, DEVICE_TO_HOST);
  JOURNAL(after_copies, construct);
}

// --- Entering ---

// It has no storage until place_new_mappings.
static struct mapping *create_mapping(struct construct *construct, struct item *item) {
  struct mapping *mapping =
      table_insert(table_of(construct), item_range(item), item_base(item), NULL);
  mapping->name = item->name;
  mapping->made_in = construct->pass;
  item->is_maker = true;
  return mapping;
}

// Pointers are looked up last, as they may point into what the other items map.
static void map_items(struct construct *construct) {
  FOR_EACH (item, construct->items)
    if (is_mapped_kind(item) && item->size && needs_storage(construct, item))
      pin(item, find_item(construct, item) ?: create_mapping(construct, item));
  place_new_mappings(construct);
  FOR_EACH (item, construct->items)
    if (is_mapped_kind(item) && !item->mapping)
      pin(item, find_item(construct, item));
}

// A lambda is usually firstprivate, and the pointers that it has captured are then in no mapping.
static void plan_private_capture(struct construct *construct, const struct item *capture,
                                 void *value) {
  FOR_EACH (lambda, construct->items) {
    size_t offset = (uintptr_t)capture->base - (uintptr_t)lambda->begin;
    if (!lambda->private_copy || offset >= lambda->size)
      continue;
    char *pointer = lambda->private_copy + offset;
    batch_set_pointer(&construct->uploads, (struct segment){pointer, value, .size = sizeof value});
    JOURNAL(copy, construct, NULL, HOST_TO_DEVICE, capture->base, pointer, sizeof value);
  }
}

static struct mapping *find_pointee(const struct table *table, const struct item *item) {
  return is_capture(item) ? table_find_pointee(table, item->begin) : item->mapping ?: table_find(table, range_of(item->begin, 0));
}

// An ATTACH item takes effect if it or its pointer is new. Larger ones are Fortran's descriptors,
// whose bounds go along with the address.
static void plan_attachment(struct construct *construct, const struct item *item) {
  struct table *table = table_of(construct);
  struct mapping *holder = find_range(construct, range_of(item->base, sizeof(void *)));
  if (!holder && !is_capture(item))
    return;
  struct mapping *pointee = find_pointee(table, item);
  if (!pointee && !construct->device->shares_host_memory)
    return;
  struct attachment attachment = {
      (uintptr_t)item->base, pointee ? device_address(pointee, item_base(item)) : item_base(item)};
  if (is_capture(item))
    plan_private_capture(construct, item, attachment.value);
  if (!holder || (pointee && has(item, MAP_ATTACH) && !has(item, MAP_ALWAYS) &&
                  !is_new(construct, holder) && !is_new(construct, pointee)))
    return;
  if (is_in_place(holder) && attachment.value != item_base(item))
    fatal("%s has a copy on the device, so a pointer in memory that the device shares with the "
          "host cannot be attached to it; HSA_XNACK=0 gives every map a copy",
          item_text(pointee ? pointee->name : item->name).text);
  if (is_in_place(holder))
    return;
  mapping_attach(holder, attachment);
  if (has(item, MAP_ATTACH) && item->size > sizeof(void *) &&
      range_contains(holder->host, range_of(item->base, item->size)))
    plan_descriptor(construct, holder, item);
  plan_pointer(construct, holder, attachment);
}

static void make_private_copy(struct construct *construct, struct item *item) {
  place_private_copy(construct, item);
  if (!has(item, MAP_TO))
    return;
  batch_add(&construct->uploads,
            (struct segment){item->private_copy, item->begin, .size = item->size}, 0);
  JOURNAL(copy, construct, item, HOST_TO_DEVICE, item->begin, item->private_copy, item->size);
}

// Other constructs use other streams, so they may have a new mapping only once its data is there,
// and observers know of it.
static bool set_arriving(struct construct *construct, bool is_arriving) {
  bool has_any = false;
  FOR_EACH (item, construct->items) {
    if (item->is_maker && !item->mapping->is_packed) {
      table_set_busy(table_of(construct), item->mapping, is_arriving);
      has_any = true;
    }
  }
  return has_any;
}

static void publish_new_mappings(struct construct *construct) {
  struct table *table = table_of(construct);
  queue_finish(construct->queue);
  table_lock(table);
  set_arriving(construct, false);
  table_unlock(table);
}

void construct_enter(struct construct *construct) {
  begin_pass(construct);
  map_items(construct);
  FOR_EACH (item, construct->items) {
    if (has(item, MAP_PRIVATE) && item->size)
      make_private_copy(construct, item);
    struct mapping *mapping = item->mapping;
    if (!mapping)
      continue;
    uint64_t *references = count_to_change(construct, item);
    if (references)
      ++*references;
    if (has(item, MAP_TO) && (is_new(construct, mapping) || has(item, MAP_ALWAYS)))
      plan_copy(construct, item, HOST_TO_DEVICE);
    if (has(item, MAP_FROM) && mapping->is_packed && item->size) {
      struct range part = present_part(item);
      queue_expect(construct->queue, device_address(mapping, (void *)part.begin),
                   part.end - part.begin);
    }
  }
  FOR_EACH (item, construct->items)
    if (has(item, MAP_POINTER_AND_OBJECT | MAP_ATTACH) && !has(item, MAP_PRIVATE))
      plan_attachment(construct, item);
  bool has_arrivals = (batch_has_transfers(&construct->uploads) || construct->journal) &&
                      set_arriving(construct, true);
  run_copies(construct);
  if (has_arrivals)
    publish_new_mappings(construct);
}

// --- Leaving ---

// Ends the pass that the caller has begun.
static void unmap_items(struct construct *construct) {
  struct table *table = table_of(construct);
  FOR_EACH (item, construct->items) {
    uint64_t *references = item->mapping ? count_to_change(construct, item) : NULL;
    if (references && *references)
      --*references;
    if (item->mapping && item->is_counted && has(item, MAP_DELETE))
      item->mapping->references[COUNTER_DYNAMIC] = 0;
  }
  FOR_EACH (item, construct->items) {
    struct mapping *mapping = item->mapping;
    // Another thread's `delete` may have taken the mapping away, or be doing so.
    bool is_gone = mapping && (mapping->is_removed || mapping->left_in);
    if (mapping && !is_gone && is_unreferenced(mapping)) {
      mapping->left_in = construct->pass;
      item->is_ender = true;
      table_set_busy(table, mapping, true);
    }
    if (mapping && has(item, MAP_FROM) &&
        (mapping->left_in == construct->pass || (has(item, MAP_ALWAYS) && !is_gone)))
      plan_copy(construct, item, DEVICE_TO_HOST);
  }
  run_copies(construct);
}

void construct_leave(struct construct *construct) {
  queue_finish(construct->queue);
  JOURNAL(kernel_ended, construct);
  if (construct->is_visit) {
    construct->is_visit = construct_end_visit(construct);
    JOURNAL(visit_ended, construct);
    if (construct->is_visit)
      return;
  }
  struct table *table = table_of(construct);
  table_lock(table);
  construct->pass = ++table->passes;
  unmap_items(construct);
}

void construct_exit(struct construct *construct) {
  begin_pass(construct);
  pin_present_items(construct);
  unmap_items(construct);
}

void construct_update(struct construct *construct) {
  begin_pass(construct);
  pin_present_items(construct);
  FOR_EACH (item, construct->items)
    if (item->mapping && has(item, MAP_TO | MAP_FROM))
      plan_copy(construct, item, has(item, MAP_TO) ? HOST_TO_DEVICE : DEVICE_TO_HOST);
  run_copies(construct);
}

// --- Opening and closing ---

void construct_open(struct construct *construct, enum operation_kind kind, struct device *device,
                    const struct map_clauses *clauses) {
  struct journal *journal = journal_open(kind, device);
  construct_list(construct, device, clauses);
  construct->queue = queue_acquire(device);
  construct->journal = journal;
}

// Backwards, since a mapper's items mostly ascend, and the table's highest are the cheapest to
// remove.
static void release_items(struct construct *construct) {
  struct table *table = table_of(construct);
  table_lock(table);
  for (size_t i = construct->items.count; i-- > 0;) {
    struct item *item = &construct->items.at[i];
    struct mapping *mapping = item->mapping;
    if (item->private_block)
      pool_return(&construct->device->pool, item->private_block);
    if (!mapping)
      continue;
    construct->was_awaited |= mapping->is_packed && mapping->was_awaited;
    if (mapping->left_in == construct->pass && !mapping->is_removed)
      table_remove(table, mapping);
    table_unpin(table, mapping);
  }
  table_unlock(table);
}

void construct_close(struct construct *construct) {
  if (!construct->is_visit) {
    queue_finish(construct->queue);
    release_items(construct);
  }
  queue_release(construct->queue);
  JOURNAL(close, construct);
  free(construct->items.at);
  batch_destroy(&construct->uploads);
  batch_destroy(&construct->downloads);
}
