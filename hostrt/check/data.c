#include "data.h"
#include "copies.h"
#include "core/describe.h"
#include "findings.h"
#include "pairing.h"
#include "positions.h"
#include "sites.h"

// `target data` cannot be told from `target enter data` and `target exit data`.
struct deed deed_of(const struct operation *operation) {
  const char *construct = operation->kind == OPERATION_TARGET    ? "the target region"
                          : operation->kind == OPERATION_UPDATE  ? "the target update"
                          : operation->kind == OPERATION_ROUTINE ? operation_name(operation)
                                                                 : "the data construct";
  return (struct deed){intern("%s", construct ?: "a memory routine"),
                       host_position(&operation->source)};
}

static struct object *object_at_device(const void *address) {
  return objects_find(range_of(address, 1));
}

// --- Results that nothing takes ---

void check_results(const struct object *object, struct range range, const char *position,
                   const char *how, const char *advice) {
  struct tally unseen = shadow_tally(range, STATE_UNSEEN);
  if (!unseen.bytes ||
      !finding_begin((struct finding_key){FINDING_DROPPED, position, subject_of(object)}))
    return;
  struct tile *tile = tile_of(unseen.first);
  union record write = peek_record(record_at(tile->writes, unseen.first));
  finding_headline(position, "results in %s are %s", name_or_default(object->name), how);
  finding_detail("the device wrote %s of it%s, which nothing has read or copied back",
                 size_text(unseen.bytes).text, at_text(site_at(write.site).position));
  finding_origin(object);
  finding_advice("%s", advice);
}

// --- Mappings ---

// Flang names only the descriptor of an array. The item before the data is the address in there.
static const char *storage_name(const struct list_item *first, const struct list_item *item) {
  const char *name = item_name(item->name);
  const struct list_item *before = item > first ? item - 1 : NULL;
  if (name || !before || before->state != ITEM_MAPPED || before->size != sizeof(void *) ||
      before->storage.size == before->size || item_name(before->name))
    return name;
  const struct object *descriptor = object_at_device(before->device);
  return descriptor ? descriptor->name : NULL;
}

static void begin_storage(const struct operation *operation, const struct list_item *item,
                          const char *name) {
  struct object *object = object_at_device(item->storage.device);
  bool is_private = item->state == ITEM_PRIVATE;
  object->kind = is_private ? OBJECT_PRIVATE : OBJECT_MAPPED;
  object->bytes = range_of(item->storage.device, item->storage.size);
  object->name = name;
  object->clause =
      item->type & MAP_IMPLICIT ? intern("an implicit %s", clause_of(item)) : clause_of(item);
  object->operation = operation->id;
  object->made = deed_of(operation);
  object->host = is_private ? NULL : item->storage.host;
  bool has_value = is_private && item->type & MAP_TO;
  shadow_mark(object->bytes, 0, STATE_VALID | (has_value ? 0 : STATE_UNWRITTEN));
}

static void end_storage(const struct operation *operation, const struct list_item *item) {
  struct object *object = object_at_device(item->storage.device);
  struct deed ended = deed_of(operation);
  if (object->kind == OBJECT_MAPPED)
    check_results(object, object->bytes, ended.position, "dropped",
                  "map it with `from` or `tofrom` where the mapping ends, or add "
                  "`target update from(...)` before");
  if (object->kind == OBJECT_MAPPED || object->kind == OBJECT_PRIVATE)
    object->ended = ended;
}

void data_items(const struct operation *operation, enum item_step step,
                const struct list_item *items, size_t count) {
  for (const struct list_item *item = items; item < items + count; item++) {
    if (item->is_new)
      begin_storage(operation, item, storage_name(items, item));
    if (item->is_last)
      end_storage(operation, item);
  }
}

void data_image_loaded(const struct module *module) {
  FOR_EACH (variable, module->variables) {
    const struct mapping *mapping = *variable;
    struct object *object = object_at_device(mapping->device);
    // The others are functions.
    if (!object || range_size(object->bytes) != range_size(mapping->host))
      continue;
    object->host = (const char *)mapping->host.begin;
    shadow_mark(object->bytes, 0, STATE_VALID);
    pairing_start(object);
  }
}

// --- Allocations ---

void data_memory(const struct operation *operation, const struct memory_action *action) {
  struct object *object = object_at_device(action->address);
  if (!object)
    return;
  struct range range = range_of(action->address, action->size);
  if (action->verb == MEMORY_ALLOCATE) {
    object->kind = OBJECT_ALLOCATED;
    object->made = deed_of(operation);
    // The host writes the other kinds unseen.
    shadow_mark(range, 0, STATE_VALID | (action->kind == MEMORY_DEVICE ? STATE_UNWRITTEN : 0));
  } else if (action->verb == MEMORY_FREE && !object->is_dead) {
    object->ended = deed_of(operation);
  } else if (action->verb == MEMORY_FILL && check_device_side(operation, range)) {
    shadow_mark(range, STATE_UNWRITTEN | STATE_PAIRED | STATE_STALE, 0);
  }
}

static void report_leak(const struct object *object) {
  bool is_mapped = object->kind == OBJECT_MAPPED;
  if (object->is_dead || (!is_mapped && object->kind != OBJECT_ALLOCATED))
    return;
  // The optimiser may have made several calls of one.
  const char *position = shown_position(object->made.position);
  if (is_mapped)
    check_results(object, object->bytes, position, "still on the device at exit",
                  "add `target exit data map(from: ...)` or `target update from(...)`");
  if (!finding_begin((struct finding_key){FINDING_LEAK, position, (uintptr_t)object->name}))
    return;
  finding_headline(position, "%s is still %s at exit",
                   is_mapped ? name_or_default(object->name) : "device memory",
                   is_mapped ? "mapped" : "allocated");
  finding_origin(object);
  finding_advice("%s", is_mapped ? "give each `target enter data` its `target exit data`"
                                 : "free it after its last use");
}

void data_report_leaks(void) { objects_visit(report_leak); }
