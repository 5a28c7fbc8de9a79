// Most regions only use what is already mapped. They change nothing in the table but counts, so any
// number of them share its lock.
#include "construct.h"
#include "journal.h"

// Items are compared in pairs.
enum { MOST_ITEMS = 64 };

// A league reduction's variable stays out of the table, as if it were private.
static bool can_stay_out(const struct construct *construct, const struct item *item) {
  return item->result_slot && construct->may_pack && !has(item, MAP_PRESENT) &&
         !construct->device->shares_host_memory;
}

// False if entering would do more for the item than count it.
static bool look_up(const struct construct *construct, struct item *item) {
  const struct table *table = &construct->device->table;
  if (has(item, MAP_ATTACH))
    return !table_find(table, range_of(item->base, 0)) ||
           table_find(table, range_of(item->begin, 0));
  if (!is_mapped_kind(item) || !item->begin)
    return true;
  struct range range = item_range(item);
  item->mapping = item->size ? table_find(table, range) : table_find_pointee(table, item->begin);
  if (!item->mapping)
    return can_stay_out(construct, item);
  return !item->mapping->is_busy && (!item->size || range_contains(item->mapping->host, range));
}

static bool is_ordinary(const struct construct *construct) {
  FOR_EACH (item, construct->items)
    if (has(item, MAP_PRIVATE | MAP_ALWAYS | MAP_HOLD | MAP_POINTER_AND_OBJECT) ||
        (has(item, MAP_PRESENT) && !item->size))
      return false;
  return construct->items.count <= MOST_ITEMS;
}

static void take(struct construct *construct, struct item *item) {
  if (!item->mapping) {
    item->private_copy = item->result_slot;
    if (item->result_slot && has(item, MAP_TO))
      memcpy(item->result_slot, item->begin, item->size);
    return;
  }
  __atomic_fetch_add(&item->mapping->pins, 1, __ATOMIC_RELAXED);
  item->is_counted = takes_reference(item);
  for (const struct item *earlier = construct->items.at; earlier < item; earlier++)
    item->is_counted &= !(earlier->is_counted && earlier->mapping == item->mapping);
  if (item->is_counted)
    __atomic_fetch_add(&item->mapping->references[COUNTER_DYNAMIC], 1, __ATOMIC_RELAXED);
}

bool construct_visit(struct construct *construct) {
  if (!is_ordinary(construct))
    return false;
  struct table *table = &construct->device->table;
  table_share(table);
  construct->is_visit = true;
  FOR_EACH (item, construct->items)
    construct->is_visit = construct->is_visit && look_up(construct, item);
  FOR_EACH (item, construct->items) {
    if (construct->is_visit)
      take(construct, item);
    else
      item->mapping = NULL;
  }
  table_unshare(table);
  return construct->is_visit;
}

// False, with nothing changed, if the reference is the last.
static bool drop_reference(struct mapping *mapping) {
  uint64_t *count = &mapping->references[COUNTER_DYNAMIC];
  uint64_t seen = __atomic_load_n(count, __ATOMIC_RELAXED);
  while (seen > !mapping->is_permanent)
    if (__atomic_compare_exchange_n(count, &seen, seen - 1, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return true;
  return false;
}

// Lets go of a mapping for all the items that have it, unless the table has to change for that.
static bool let_go(struct construct *construct, struct mapping *mapping) {
  bool is_counted = false;
  FOR_EACH (item, construct->items)
    is_counted |= item->mapping == mapping && item->is_counted;
  if (mapping->is_removed || (is_counted && !drop_reference(mapping)))
    return false;
  FOR_EACH (item, construct->items)
    if (item->mapping == mapping) {
      JOURNAL(item, construct, item);
      __atomic_fetch_sub(&mapping->pins, 1, __ATOMIC_RELAXED);
      item->mapping = NULL;
    }
  return true;
}

bool construct_end_visit(struct construct *construct) {
  struct table *table = &construct->device->table;
  bool has_left = true;
  table_share(table);
  FOR_EACH (item, construct->items) {
    if (item->private_copy && has(item, MAP_FROM))
      memcpy(item->begin, item->private_copy, item->size);
    if (item->mapping)
      has_left &= let_go(construct, item->mapping);
  }
  table_unshare(table);
  return has_left;
}
