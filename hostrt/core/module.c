#include "module.h"
#include "event.h"
#include "proxy.h"
#include "replay.h"
#include "report.h"
#include "startup.h"
#include "stopwatch.h"

#include <omp.h>
#include <string.h>

// The heap's default share of the device's memory. Only programs that can reach it get one.
enum { HEAP_FRACTION = 64 };

static struct status find_variable(const struct module *module, const char *name, void **address,
                                   size_t *size) {
  const struct device *device = module->device;
  return device->backend->find_variable(device->context, module->handle, name, address, size);
}

static void create_heap(struct device *device, struct queue *queue) {
  uint64_t bytes = setting_or(settings()->heap_bytes, device->info.memory_bytes / HEAP_FRACTION);
  // Free lists number their blocks with 32 bits.
  device->heap_units = MIN(bytes / FERRY_HEAP_UNIT, UINT32_MAX - 1);
  device->heap =
      device_allocate(device, sizeof *device->heap + device->heap_units * FERRY_HEAP_UNIT,
                      "the device heap (see FERRY_HEAP_SIZE)");
  queue_fill(queue, device->heap, 0, sizeof *device->heap);
}

static int compare_indirects(const void *a, const void *b) {
  uint64_t first = ((const struct ferry_indirect *)a)->host;
  uint64_t second = ((const struct ferry_indirect *)b)->host;
  return (first > second) - (first < second);
}

static void upload_indirects(struct module *module, struct queue *queue) {
  size_t bytes = module->indirects.count * sizeof(struct ferry_indirect);
  qsort(module->indirects.at, module->indirects.count, sizeof(struct ferry_indirect),
        compare_indirects);
  module->device_indirects = device_allocate(module->device, bytes, "indirect functions");
  queue_upload(queue, module->device_indirects, module->indirects.at, bytes);
}

// An image whose kernels are all bare may have no device runtime in it, and then needs none.
static void set_environment(struct module *module, const struct image *image) {
  struct device *device = module->device;
  void *address;
  size_t size;
  struct status status = find_variable(module, FERRY_DEVICE_SYMBOL, &address, &size);
  if (status.code == STATUS_NOT_FOUND)
    return;
  require(status, "load device code");

  module->has_runtime = true;

  struct queue *queue = queue_acquire(device);
  uint32_t version = 0;
  queue_download(queue, &version, address, MIN(size, sizeof version));
  queue_finish(queue);
  if (version != FERRY_LAYOUT_VERSION || size != sizeof(struct ferry_device_environment))
    fatal("%s was linked with another version of Ferry; link it again", module->file);

  if (image->uses_heap && !device->heap)
    create_heap(device, queue);
  if (image->uses_proxy)
    proxy_set_up(queue);
  if (module->indirects.count)
    upload_indirects(module, queue);
  struct ferry_device_environment environment = {
      .layout_version = FERRY_LAYOUT_VERSION,
      .device_num = device->number,
      .num_devices = device_count(),
      .num_procs = (int32_t)device->info.processors,
      .max_teams = (int32_t)setting_or(device->settings.num_teams, 0),
      .cancellation = omp_get_cancellation(),
      .clock_period = 1.0 / (double)device->info.clock_hz,
      .mailboxes = device->queues.mailboxes,
      .workspaces = device->queues.workspaces,
      .heap = device->heap,
      .heap_units = device->heap_units,
      .proxy = device->proxy ? proxy_layout(device->proxy) : (struct ferry_proxy){0},
      .indirects = module->device_indirects,
      .indirect_count = module->indirects.count,
  };
  queue_upload(queue, address, &environment, sizeof environment);
  queue_release(queue);
}

static void map_variable(struct module *module, const struct offload_entry *entry) {
  void *address;
  size_t size;
  struct status status = find_variable(module, entry->name, &address, &size);
  if (status.code != STATUS_OK)
    fatal("cannot find the declare target variable '%s' in the device code of %s: %s", entry->name,
          module->file, status.text);

  // A function is mapped like a variable of one byte, so pointers to it are translated like any.
  // The device's variable holds its address, and that of a table of virtual functions likewise.
  struct range host = range_of(entry->address, entry->flags & ENTRY_INDIRECT ? 1 : entry->size);
  if (entry->flags & (ENTRY_INDIRECT | ENTRY_VIRTUAL_TABLE)) {
    struct queue *queue = queue_acquire(module->device);
    queue_download(queue, (void *)&address, address, sizeof address);
    queue_release(queue);
    PUSH(module->indirects,
         (struct ferry_indirect){host.begin, host.end - host.begin, (uintptr_t)address});
  }

  if (module->device->shares_host_memory && strstr(entry->name, REFERENCE_SUFFIX)) {
    struct queue *queue = queue_acquire(module->device);
    queue_upload(queue, address, entry->address, entry->size);
    queue_release(queue);
  }

  // Several binaries may list one host variable, such as a C++ inline one.
  struct table *table = &module->device->table;
  table_lock(table);
  if (!table_find(table, host)) {
    struct mapping *mapping = table_insert(table, host, entry->address, address);
    mapping->is_permanent = true;
    mapping->name = entry->name;
    PUSH(module->variables, mapping);
  }
  table_unlock(table);
}

static int compare_regions(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const struct kernel *)a)->region;
  uintptr_t second = (uintptr_t)((const struct kernel *)b)->region;
  return (first > second) - (first < second);
}

static struct status load_image(struct module *module) {
  struct device *device = module->device;
  struct image *image = &module->image;
  if (image->kind == IMAGE_NVPTX_BITCODE && device->backend->compile) {
    struct image source = *image;
    struct bytes compiled;
    TRY(device->backend->compile(device->context, source.bitcode, &compiled));
    free(module->own_bytes);
    module->own_bytes = (void *)compiled.data;
    TRY(image_parse(compiled, image));
    image->uses_heap = source.uses_heap;
    image->uses_proxy = source.uses_proxy;
  }
  return device->backend->load(device->context, image, &module->handle);
}

struct module *module_create(struct device *device, const char *file, const struct image *image,
                             bool may_vanish) {
  struct module *module = NEW(struct module);
  *module = (struct module){device, allocated(strdup(file)), *image,
                            .resolving = PTHREAD_MUTEX_INITIALIZER};
  if (may_vanish) {
    size_t size = image->bytes.size;
    module->own_bytes = memcpy(allocated(malloc(size)), image->bytes.data, size);
    require(image_parse((struct bytes){module->own_bytes, size}, &module->image),
            "load device code");
  }
  return module;
}

void module_load(struct module *module) {
  struct status status = load_image(module);
  if (status.code != STATUS_OK)
    fatal("cannot load the device code of %s on %s: %s", module->file, module->device->info.name,
          status.text);
}

void module_start(struct module *module, const struct binary_descriptor *descriptor) {
  for (const struct offload_entry *entry = descriptor->entries_begin;
       entry < descriptor->entries_end; entry++) {
    if (entry->kind != ENTRY_KIND_OPENMP || entry->flags & ENTRY_REQUIRES)
      continue;
    if (entry->size)
      map_variable(module, entry);
    else
      PUSH(module->kernels, (struct kernel){entry->address, entry->name, .module = module});
  }
  if (module->kernels.count)
    qsort(module->kernels.at, module->kernels.count, sizeof(struct kernel), compare_regions);
  set_environment(module, &module->image);
  NOTIFY(image_loaded, module);
  run_constructors(module);
  module->has_started = true;
}

void module_unload(struct module *module) {
  if (module->has_started) {
    run_destructors(module);
    stopwatch_collect(module->device);
    NOTIFY(image_unloading, module);
  }
  struct device *device = module->device;
  table_lock(&device->table);
  FOR_EACH (variable, module->variables)
    table_remove(&device->table, *variable);
  table_unlock(&device->table);
  FOR_EACH (kernel, module->kernels) {
    replays_free(device, kernel->replays);
    if (kernel->variant)
      replays_free(device, kernel->variant->replays);
    free(kernel->variant);
  }
  device->backend->unload(device->context, module->handle);
  free((void *)module->variables.at);
  if (module->device_indirects)
    pool_free(&device->pool, module->device_indirects);
  free(module->indirects.at);
  free(module->kernels.at);
  free(module->own_bytes);
  free(module->file);
  free(module);
}

struct kernel *module_find_kernel(struct module *module, const void *region) {
  if (!module->kernels.count)
    return NULL;
  return bsearch(&(struct kernel){.region = region}, module->kernels.at, module->kernels.count,
                 sizeof(struct kernel), compare_regions);
}

// Has the queue read one of the constants that lie beside a kernel. False if there is none.
static bool read_companion(struct kernel *kernel, struct queue *queue, const char *suffix,
                           void *contents, size_t expected_size) {
  char name[strlen(kernel->name) + strlen(suffix) + 1];
  snprintf(name, sizeof name, "%s%s", kernel->name, suffix);
  void *address;
  size_t size;
  struct status status = find_variable(kernel->module, name, &address, &size);
  if (status.code == STATUS_NOT_FOUND)
    return false;
  require(status, "find the kernel's environment");
  if (size != expected_size)
    fatal("%s " ANOTHER_CLANG, kernel->module->file);
  queue_download(queue, contents, address, size);
  return true;
}

static void add_variant(struct kernel *kernel) {
  size_t length = strlen(kernel->name) + sizeof FERRY_VARIANT_SUFFIX;
  kernel->variant = allocated(malloc(sizeof *kernel + length));
  char *name = (char *)(kernel->variant + 1);
  snprintf(name, length, "%s" FERRY_VARIANT_SUFFIX, kernel->name);
  *kernel->variant = (struct kernel){kernel->region, name, .module = kernel->module,
                                     .facts.is_heavy = kernel->facts.is_heavy,
                                     .unrolled_rows = kernel->facts.variant_rows};
}

static void read_kernel(struct kernel *kernel, struct queue *queue) {
  struct module *module = kernel->module;
  struct device *device = module->device;
  require(
      device->backend->find_kernel(device->context, module->handle, kernel->name, &kernel->info),
      "load the kernel");
  kernel->replays = NEW(struct replays);
  if (!read_companion(kernel, queue, FERRY_ENVIRONMENT_SUFFIX, &kernel->environment,
                      sizeof kernel->environment))
    return; // it is bare
  if (!module->has_runtime)
    fatal("%s was not linked with Ferry's device runtime; rebuild it with ferry-cc", module->file);
  read_companion(kernel, queue, FERRY_FACTS_SUFFIX, &kernel->facts, sizeof kernel->facts);
  queue_finish(queue);
  if (kernel->facts.variant_threads)
    add_variant(kernel);
}

void kernel_resolve(struct kernel *kernel, struct queue *queue) {
  if (atomic_load_explicit(&kernel->is_resolved, memory_order_acquire))
    return;
  pthread_mutex_lock(&kernel->module->resolving);
  if (!kernel->is_resolved)
    read_kernel(kernel, queue);
  kernel->is_resolved = true;
  pthread_mutex_unlock(&kernel->module->resolving);
}
