#include "describe.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>

const char *operation_name(const struct operation *operation) {
  static const char *const names[] = {[OPERATION_TARGET] = "target",
                                      [OPERATION_ENTER_DATA] = "target enter data",
                                      [OPERATION_EXIT_DATA] = "target exit data",
                                      [OPERATION_UPDATE] = "target update"};
  return operation->kind == OPERATION_ROUTINE ? operation->source.construct
                                              : names[operation->kind];
}

// As addr2line takes it. The byte before the return address is in the call.
static struct position_text code_position(const char *caller) {
  struct position_text result = {""};
  struct dl_find_object object;
  if (caller && _dl_find_object((void *)caller, &object) == 0) {
    const struct link_map *binary = object.dlfo_link_map;
    snprintf(result.text, sizeof result.text, "%s+%#" PRIxPTR,
             *binary->l_name ? basename(binary->l_name) : program_invocation_short_name,
             (uintptr_t)caller - 1 - binary->l_addr);
  }
  return result;
}

struct position_text operation_text(const struct operation *operation) {
  struct position_text position = position_text(&operation->source), result;
  if (!*position.text)
    position = code_position(operation->source.caller);
  snprintf(result.text, sizeof result.text, "%.1024s%s%s", position.text,
           *position.text ? ": " : "", operation_name(operation));
  return result;
}

const char *clause_of(const struct list_item *item) {
  static const char *const maps[] = {"map(alloc)", "map(to)", "map(from)", "map(tofrom)"};
  if (item->type & (MAP_PRIVATE | MAP_LITERAL))
    return "firstprivate";
  if (!item->size)
    return "pointer";
  return item->type & MAP_DELETE ? "map(delete)" : maps[item->type & (MAP_TO | MAP_FROM)];
}

struct list_item_text list_item_text(const struct list_item *item) {
  char host[64], device[112] = ", not mapped";
  if (item->state == ITEM_VALUE)
    snprintf(host, sizeof host, "%#" PRIxPTR, (uintptr_t)item->host);
  else if (item->size)
    snprintf(host, sizeof host, "%s at %p", size_text(item->size).text, item->host);
  else
    snprintf(host, sizeof host, "to %#" PRIxPTR, (uintptr_t)item->host);

  if (item->state == ITEM_VALUE)
    snprintf(device, sizeof device, " by value");
  else if (item->device && item->size == item->storage.size)
    snprintf(device, sizeof device, ", on the device at %p", item->device);
  else if (item->device)
    snprintf(device, sizeof device, ", on the device at %p, with %s mapped at %p", item->device,
             size_text(item->storage.size).text, item->storage.device);

  struct list_item_text result;
  snprintf(result.text, sizeof result.text, "%s%s %s, %s%s",
           item->type & MAP_IMPLICIT ? "implicit " : "", clause_of(item),
           item_text(item->name).text, host, device);
  return result;
}

struct size_text references_text(uint64_t references) {
  struct size_text result = {"infinite"};
  if (references != INFINITE_REFERENCES)
    snprintf(result.text, sizeof result.text, "%" PRIu64, references);
  return result;
}

struct item_text transfer_text(const struct transfer *transfer) {
  if (transfer->item)
    return item_text(transfer->item->name);
  return transfer->route == ROUTE_POINTER ? (struct item_text){"an attached pointer"}
                                          : (struct item_text){"memory"};
}

const char *direction_text(enum direction direction) {
  static const char *const texts[] = {[HOST_TO_DEVICE] = "to the device",
                                      [DEVICE_TO_HOST] = "to the host",
                                      [DEVICE_TO_DEVICE] = "within device memory"};
  return texts[direction];
}

const char *mode_text(enum ferry_execution_mode mode) {
  static const char *const texts[] = {[FERRY_MODE_BARE] = "bare",
                                      [FERRY_MODE_GENERIC] = "generic",
                                      [FERRY_MODE_SPMD] = "SPMD",
                                      [FERRY_MODE_GENERIC_SPMD] = "generic-SPMD"};
  return texts[mode];
}
