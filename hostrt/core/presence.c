#include "presence.h"
#include "event.h"

#include <inttypes.h>

// Among many mappings, reading the one that is found would double the time.
bool presence_has(struct device *device, const void *host) {
  table_share(&device->table);
  bool is_mapped = table_find(&device->table, range_of(host, 0));
  table_unshare(&device->table);
  return is_mapped;
}

void *presence_find(struct device *device, const void *host) {
  table_share(&device->table);
  struct mapping *mapping = table_find(&device->table, range_of(host, 0));
  void *address = mapping ? device_address(mapping, host) : NULL;
  table_unshare(&device->table);
  return address;
}

static bool is_association_of(const struct mapping *mapping, const void *host) {
  return mapping && mapping->is_associated && mapping->host.begin == (uintptr_t)host;
}

static void tell(struct device *device, struct memory_action action) {
  struct operation operation;
  if (routine_begin(&operation, device))
    routine_end(&operation, &action);
}

bool presence_associate(struct device *device, const void *host, size_t size, void *storage) {
  struct table *table = &device->table;
  struct range range = range_of(host, size);
  table_lock(table);
  struct mapping *mapping = table_find(table, range);
  bool is_new = !mapping;
  if (is_new) {
    mapping = table_insert(table, range, host, storage);
    mapping->is_permanent = mapping->is_associated = true;
  }
  bool holds = is_association_of(mapping, host) && mapping->device == storage &&
               range_contains(mapping->host, range);
  table_unlock(table);
  if (is_new)
    tell(device, (struct memory_action){MEMORY_ASSOCIATE, MEMORY_DEVICE, storage, size, host});
  return holds;
}

bool presence_disassociate(struct device *device, const void *host) {
  struct table *table = &device->table;
  table_lock(table);
  struct mapping *mapping = table_find(table, range_of(host, 0));
  bool may_go = is_association_of(mapping, host) && !mapping->references[COUNTER_HOLD];
  struct memory_action action = {MEMORY_DISASSOCIATE, .host = host};
  if (may_go) {
    action.address = mapping->device;
    action.size = mapping->host.end - mapping->host.begin;
    table_remove(table, mapping);
  }
  table_unlock(table);
  if (may_go)
    tell(device, action);
  return may_go;
}

static void print_mapping(const struct device *device, const struct mapping *mapping) {
  char count[24] = "infinite";
  if (!mapping->is_permanent)
    snprintf(count, sizeof count, "%" PRIu64, mapping->references[COUNTER_DYNAMIC]);
  notice("device %d: %s, %s at %#" PRIxPTR ", is at %p; reference count %s, holds %" PRIu64,
         device->number, item_text(mapping->name).text,
         size_text(mapping->host.end - mapping->host.begin).text, mapping->host.begin,
         mapping->device, count, mapping->references[COUNTER_HOLD]);
}

void presence_print(struct device *device) {
  table_lock(&device->table);
  for (uintptr_t next = 0;;) {
    struct range_search search = ranges_find(&device->table.mappings, (struct range){next, next});
    struct range *range = search.overlap ?: search.above;
    if (!range)
      break;
    print_mapping(device, (struct mapping *)range);
    next = range->end;
  }
  table_unlock(&device->table);
}
