// NVTX has no library. A tool names one of its own in the environment, and each user of NVTX loads
// it and hands it tables of places, in which it puts its functions.
#include "nvtx.h"
#include "core/describe.h"

#include <dlfcn.h>
#include <string.h>

enum {
  NVTX_VERSION = 3,
  EXPORT_CALLBACKS = 1,
  EXPORT_VERSION = 3,
  // Modules count from 1, and so do their functions.
  MODULES = 6,
  MODULE_CORE = 1,
  CORE_PUSH = 9,
  CORE_POP = 11,
};

typedef void (*function)(void);

enum { MOST_FUNCTIONS = 16 };
static function functions[1 + MODULES][MOST_FUNCTIONS];

// A table ends in a null place.
static int get_places(int module, function ***table, unsigned *size) {
  static const unsigned sizes[1 + MODULES] = {0, 16, 9, 15, 7, 16, 7};
  static function *places[1 + MODULES][MOST_FUNCTIONS + 1];
  if (module < 1 || module > MODULES)
    return false;
  for (size_t i = 1; i < sizes[module]; i++)
    places[module][i] = &functions[module][i];
  if (table)
    *table = places[module];
  if (size)
    *size = sizes[module];
  return true;
}

static void ignore_version(uint32_t version) {}

static const void *get_export(uint32_t which) {
  static const struct {
    size_t size;
    __typeof__(get_places) *get_places;
  } callbacks = {sizeof callbacks, get_places};
  static const struct {
    size_t size;
    uint32_t version, reserved;
    void (*set_tools_version)(uint32_t);
  } version = {sizeof version, NVTX_VERSION, 0, ignore_version};
  return which == EXPORT_CALLBACKS ? (const void *)&callbacks
         : which == EXPORT_VERSION ? &version
                                   : NULL;
}

static void push(const char *name) {
  ((int (*)(const char *))functions[MODULE_CORE][CORE_PUSH])(name);
}
static void pop(void) { ((int (*)(void))functions[MODULE_CORE][CORE_POP])(); }

static void on_operation(const struct operation *operation, enum endpoint endpoint) {
  if (endpoint == ENDPOINT_BEGIN)
    push(operation_text(operation).text);
  else
    pop();
}

static void on_transfers(const struct operation *operation, enum endpoint endpoint,
                         const struct transfer *transfers, size_t count) {
  const struct transfer *largest = NULL;
  size_t others = 0;
  for (const struct transfer *transfer = transfers; transfer < transfers + count; transfer++) {
    if (transfer->route != ROUTE_BUS)
      continue;
    others += largest != NULL;
    largest = largest && transfer_bytes(largest) >= transfer_bytes(transfer) ? largest : transfer;
  }
  if (largest && endpoint == ENDPOINT_END) {
    pop();
  } else if (largest) {
    char more[48] = "", name[256];
    if (others)
      snprintf(more, sizeof more, " and %zu more", others);
    snprintf(name, sizeof name, "%s%s %s", transfer_text(largest).text, more,
             direction_text(direction_of(largest)));
    push(name);
  }
}

void nvtx_start(void) {
  static const struct observer observer = {
      .operation = on_operation, .transfers = on_transfers, .allows_ahead = true};
  const char *path = getenv("NVTX_INJECTION64_PATH");
  if (!path || !*path)
    return;
  void *tool = dlopen(path, RTLD_LAZY);
  int (*attach)(__typeof__(get_export) *) =
      tool ? (__typeof__(attach))dlsym(tool, "InitializeInjectionNvtx2") : NULL;
  if (!attach)
    notice("NVTX_INJECTION64_PATH: %s", dlerror());
  else if (attach(get_export) && functions[MODULE_CORE][CORE_PUSH] &&
           functions[MODULE_CORE][CORE_POP])
    observe(&observer);
}
