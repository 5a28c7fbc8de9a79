// The simulator as a back end. Every operation is complete when its call returns, so a stream holds
// nothing; the kernels of different host threads still run at the same time.
#include "jit/lifetime.h"
#include "league.h"
#include "monitor.h"
#include "support/ranges.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

// Twice what CUDA lets a thread have, since frames are larger here. Only touched pages cost memory.
#define DEFAULT_STACK_BYTES MIB

struct backend_context {
  _Atomic uint64_t allocated_bytes;
  pthread_mutex_t lock;
  LIST_HEAD(, backend_module) modules;
};

struct backend_module {
  struct program program;
  LIST_ENTRY(backend_module) link;
};

struct backend_stream {
  char unused;
};

static struct settings options;

// The pinned and managed allocations, which every device reaches.
static struct range_set host_allocations;
static pthread_mutex_t host_allocations_lock = PTHREAD_MUTEX_INITIALIZER;

static struct status discover(const struct settings *settings, int *count) {
  enum { MOST_DEVICES = 1024 };
  options = *settings;
  options.sim_memory_bytes =
      setting_or(options.sim_memory_bytes, (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize());
  options.stack_bytes =
      round_up(MAX(setting_or(options.stack_bytes, 0), DEFAULT_STACK_BYTES), getpagesize());
  *count = (int)options.sim_devices;
  if (*count > MOST_DEVICES)
    return fail(STATUS_FAILED, "FERRY_SIM_DEVICES is more than %d", MOST_DEVICES);
  return OK;
}

static struct status describe(int index, struct device_info *info) {
  *info = (struct device_info){.name = "simulator",
                               .target = "sim",
                               .processors = SIM_PROCESSORS,
                               .max_threads = SIM_MAX_THREADS,
                               .max_teams = INT32_MAX,
                               .clock_hz = NS_PER_SECOND,
                               .memory_bytes = options.sim_memory_bytes,
                               .shared_bytes = 64 * KIB,
                               .reaches_pageable_memory = true,
                               .is_checked = monitor != NULL};
  snprintf(info->uid, sizeof info->uid, "simulator-%d", index);
  return OK;
}

static bool accepts(const struct device_info *info, const struct image *image) {
  return image->bitcode.size != 0;
}

static struct status open_device(int index, backend_context **context) {
  *context = NEW(backend_context);
  pthread_mutex_init(&(*context)->lock, NULL);
  return OK;
}

static void uncharge(backend_context *context, enum memory_kind kind, size_t size) {
  context->allocated_bytes -= kind == MEMORY_DEVICE ? size : 0;
}

static void *map_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static struct status allocate(backend_context *context, enum memory_kind kind, size_t size,
                              void **memory) {
  bool fits =
      kind != MEMORY_DEVICE || (context->allocated_bytes += size) <= options.sim_memory_bytes;
  *memory = !fits ? NULL : monitor ? monitor->allocate(size) : map_memory(size);
  if (!*memory) {
    uncharge(context, kind, size);
    return fail(STATUS_NO_MEMORY, "out of memory");
  }
  if (kind != MEMORY_DEVICE) {
    struct range *range = NEW(struct range);
    *range = range_of(*memory, size);
    pthread_mutex_lock(&host_allocations_lock);
    ranges_insert(&host_allocations, range);
    pthread_mutex_unlock(&host_allocations_lock);
  }
  return OK;
}

static void release(backend_context *context, enum memory_kind kind, void *memory, size_t size) {
  if (kind != MEMORY_DEVICE) {
    pthread_mutex_lock(&host_allocations_lock);
    struct range *range = ranges_find(&host_allocations, range_of(memory, size)).overlap;
    ranges_remove(&host_allocations, range);
    pthread_mutex_unlock(&host_allocations_lock);
    free(range);
  }
  if (monitor)
    monitor->release(memory);
  else
    munmap(memory, size);
  uncharge(context, kind, size);
}

static bool reaches(backend_context *context, const void *host, size_t size) {
  pthread_mutex_lock(&host_allocations_lock);
  const struct range *range = ranges_find(&host_allocations, range_of(host, size)).overlap;
  bool is_inside = range && range_contains(*range, range_of(host, size));
  pthread_mutex_unlock(&host_allocations_lock);
  return is_inside;
}

static bool has_variable_around(const struct program *program, struct range range) {
  FOR_EACH (variable, program->variables) {
    void *address;
    if (program_address(program, variable->name, &address).code == STATUS_OK &&
        range_contains(range_of(address, variable->size), range))
      return true;
  }
  return false;
}

// No other library allocates on the simulator.
static bool holds(backend_context *context, const void *address, size_t size) {
  backend_module *module;
  pthread_mutex_lock(&context->lock);
  LIST_FOREACH (module, &context->modules, link)
    if (has_variable_around(&module->program, range_of(address, size)))
      break;
  pthread_mutex_unlock(&context->lock);
  return module;
}

static void destroy(backend_module *module) {
  program_destroy(&module->program);
  free(module);
}

static void unload(backend_context *context, backend_module *module) {
  pthread_mutex_lock(&context->lock);
  LIST_REMOVE(module, link);
  pthread_mutex_unlock(&context->lock);
  if (monitor)
    monitor->program_unloading(&module->program);
  destroy(module);
}

static struct status load(backend_context *context, const struct image *image,
                          backend_module **module) {
  TRY(begin_compiling());
  *module = NEW(backend_module);
  struct status status = program_compile(image->bitcode, &(*module)->program);
  end_compiling();
  if (status.code == STATUS_OK && monitor)
    status = monitor->program_loaded(&(*module)->program);
  if (status.code != STATUS_OK) {
    destroy(*module);
    return status;
  }
  pthread_mutex_lock(&context->lock);
  LIST_INSERT_HEAD(&context->modules, *module, link);
  pthread_mutex_unlock(&context->lock);
  return OK;
}

static struct status find_variable(backend_context *context, backend_module *module,
                                   const char *name, void **address, size_t *size) {
  FOR_EACH (variable, module->program.variables) {
    if (strcmp(variable->name, name) == 0) {
      *size = variable->size;
      return program_address(&module->program, name, address);
    }
  }
  return fail(STATUS_NOT_FOUND, "the image has no %s", name);
}

static struct status find_kernel(backend_context *context, backend_module *module, const char *name,
                                 struct kernel_info *info) {
  FOR_EACH (kernel, module->program.kernels) {
    if (strcmp(kernel->name, name) == 0) {
      *info = (struct kernel_info){(backend_kernel *)kernel, kernel->max_threads,
                                   .warp_size = kernel->warp_size};
      return OK;
    }
  }
  return fail(STATUS_NOT_FOUND, "the image has no %s", name);
}

static struct status occupancy(backend_context *context, backend_kernel *kernel, uint32_t threads,
                               uint32_t *teams) {
  // As on a GPU, narrow teams come in greater numbers.
  enum { RESIDENT_THREADS = 256 };
  *teams = MAX(RESIDENT_THREADS / threads, 1);
  return OK;
}

static struct status create_stream(backend_context *context, backend_stream **stream) {
  static backend_stream only;
  *stream = &only;
  return OK;
}

static void destroy_stream(backend_context *context, backend_stream *stream) {}

static struct status copy(backend_context *context, backend_stream *stream,
                          enum direction direction, void *to, const void *from, size_t size) {
  memcpy(to, from, size);
  return OK;
}

static struct status copy_rows(backend_context *context, backend_stream *stream,
                               enum direction direction, void *to, const void *from, size_t width,
                               struct axis rows) {
  for (size_t i = 0; i < rows.count; i++)
    memcpy((char *)to + i * rows.to_pitch, (const char *)from + i * rows.from_pitch, width);
  return OK;
}

static struct status fill(backend_context *context, backend_stream *stream, void *to, uint8_t byte,
                          size_t size) {
  memset(to, byte, size);
  return OK;
}

EXPORT struct status ferry_sim_dispatch(backend_kernel *kernel, struct grid grid, void **arguments,
                                        const void *packet, const void *hidden_arguments) {
  struct launch launch = {(struct sim_kernel *)kernel, grid, arguments,
                          .stack_bytes = options.stack_bytes};
  if (packet) {
    memcpy(&launch.packet, packet, sizeof launch.packet);
    memcpy(&launch.hidden_arguments, hidden_arguments, sizeof launch.hidden_arguments);
  }
  // Each launch gets another order.
  static _Atomic uint64_t launches;
  if (options.sim_seed != UNSET)
    launch.seed = random_state(options.sim_seed, launches++) >> 32 | 1;
  if (launch.kernel->program->is_amdgcn && (uint64_t)grid.teams * grid.threads > UINT32_MAX)
    return fail(STATUS_FAILED, "an AMD GPU runs fewer than 2^32 threads in one kernel");
  if (monitor)
    monitor->launch_starts(&launch);
  return league_run(&launch, options.sim_deadlock_seconds);
}

static struct status launch(backend_context *context, backend_stream *stream,
                            backend_kernel *kernel, struct grid grid, void **arguments,
                            size_t count) {
  return ferry_sim_dispatch(kernel, grid, arguments, NULL, NULL);
}

static struct status signal_flag(backend_context *context, backend_stream *stream, uint32_t *flag,
                                 uint32_t value) {
  __atomic_store_n(flag, value, __ATOMIC_RELEASE);
  return OK;
}

static struct status poll_stream(backend_context *context, backend_stream *stream) { return OK; }

EXPORT const struct backend ferry_sim_backend = {
    .discover = discover,
    .describe = describe,
    .accepts = accepts,
    .open = open_device,
    .allocate = allocate,
    .release = release,
    .reaches = reaches,
    .holds = holds,
    .load = load,
    .unload = unload,
    .find_variable = find_variable,
    .find_kernel = find_kernel,
    .occupancy = occupancy,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .copy = copy,
    .copy_rows = copy_rows,
    .fill = fill,
    .launch = launch,
    .signal = signal_flag,
    .poll = poll_stream,
    .synchronize = poll_stream,
};
