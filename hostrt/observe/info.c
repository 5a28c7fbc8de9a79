#include "info.h"
#include "core/describe.h"
#include "core/presence.h"

#include <inttypes.h>

// LLVM's bits.
enum {
  INFO_ITEMS = 0x1,
  INFO_PRESENT = 0x2,
  INFO_TABLE = 0x4,
  INFO_CHANGES = 0x8,
  INFO_LAUNCHES = 0x10,
  INFO_TRANSFERS = 0x20,
  INFO_ABSENT = 0x40,
};

static _Atomic uint32_t chosen;

#define SAY(bit, operation, format, ...)                                                           \
  do {                                                                                             \
    if (chosen & (bit))                                                                            \
      notice("device %d: %s: " format, (operation)->device->number,                                \
             operation_text(operation).text, ##__VA_ARGS__);                                       \
  } while (0)

static void on_image_loaded(const struct module *module) {
  if (!(chosen & INFO_CHANGES))
    return;
  FOR_EACH (variable, module->variables) {
    const struct mapping *mapping = *variable;
    notice("device %d: %s: mapped %s, %s at %#" PRIxPTR ", to %p for good", module->device->number,
           module->file, item_text(mapping->name).text,
           size_text(mapping->host.end - mapping->host.begin).text, mapping->host.begin,
           mapping->device);
  }
}

static void on_operation(const struct operation *operation, enum endpoint endpoint) {
  if (endpoint == ENDPOINT_END && operation->kind != OPERATION_ROUTINE && chosen & INFO_TABLE) {
    SAY(INFO_TABLE, operation, "the mappings after it:");
    presence_print(operation->device);
  }
}

static void say_item(const struct operation *operation, enum item_step step,
                     const struct list_item *item) {
  if (item->state == ITEM_ABSENT && item->host)
    SAY(INFO_ABSENT, operation, "%s at %p is not mapped", item_text(item->name).text, item->host);
  if (item->state != ITEM_MAPPED)
    return;
  bool is_change = item->is_new || item->is_last;
  SAY(is_change ? INFO_CHANGES : INFO_PRESENT, operation,
      "%s %s, %s at %p, %s %p; reference count %s",
      item->is_new         ? "mapped"
      : item->is_last      ? "unmapped"
      : step == ITEMS_LEFT ? "kept"
                           : "found",
      item_text(item->name).text, size_text(item->storage.size).text, item->storage.host,
      item->is_new    ? "to"
      : item->is_last ? "from"
                      : "at",
      item->storage.device, references_text(item->references).text);
}

static void on_items(const struct operation *operation, enum item_step step,
                     const struct list_item *items, size_t count) {
  bool is_repeat = step == ITEMS_LEFT && operation->kind == OPERATION_TARGET;
  for (const struct list_item *item = items; item < items + count; item++)
    if (!is_repeat && item->state != ITEM_ATTACH)
      SAY(INFO_ITEMS, operation, "%s", list_item_text(item).text);
  for (const struct list_item *item = items; item < items + count; item++)
    if (!is_repeat || item->state == ITEM_MAPPED)
      say_item(operation, step, item);
}

static void on_transfers(const struct operation *operation, enum endpoint endpoint,
                         const struct transfer *transfers, size_t count) {
  for (size_t i = 0; endpoint == ENDPOINT_BEGIN && i < count; i++)
    SAY(INFO_TRANSFERS, operation, "copying %s %s, %s from %p to %p",
        transfer_text(&transfers[i]).text, direction_text(direction_of(&transfers[i])),
        size_text(transfer_bytes(&transfers[i])).text, transfers[i].from, transfers[i].to);
}

static void on_launch(const struct operation *operation, enum endpoint endpoint,
                      const struct kernel_launch *launch) {
  if (endpoint == ENDPOINT_BEGIN)
    SAY(INFO_LAUNCHES, operation, "launching %s with %u teams of %u threads in %s mode",
        launch->kernel->name, launch->shape.grid.teams, launch->shape.grid.threads,
        mode_text(launch->shape.mode));
}

static void on_memory(const struct operation *operation, const struct memory_action *action) {
  struct size_text size = size_text(action->size);
  switch (action->verb) {
  case MEMORY_ALLOCATE:
    SAY(INFO_CHANGES, operation, "allocated %s at %p", size.text, action->address);
    break;
  case MEMORY_FREE:
    SAY(INFO_CHANGES, operation, "freeing %p", action->address);
    break;
  case MEMORY_FILL:
    SAY(INFO_TRANSFERS, operation, "filled %s at %p", size.text, action->address);
    break;
  case MEMORY_ASSOCIATE:
    SAY(INFO_CHANGES, operation, "mapped %s at %p to %p", size.text, action->host, action->address);
    break;
  case MEMORY_DISASSOCIATE:
    SAY(INFO_CHANGES, operation, "unmapped %s at %p from %p", size.text, action->host,
        action->address);
    break;
  }
}

void info_choose(uint32_t bits) {
  static const struct observer observer = {.image_loaded = on_image_loaded,
                                           .operation = on_operation,
                                           .items = on_items,
                                           .transfers = on_transfers,
                                           .launch = on_launch,
                                           .memory = on_memory};
  static atomic_flag is_listening = ATOMIC_FLAG_INIT;
  chosen = bits;
  if (bits && !atomic_flag_test_and_set(&is_listening))
    observe(&observer);
}
