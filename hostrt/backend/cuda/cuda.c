// NVIDIA GPUs, through the driver API and each device's primary context.
#include "driver.h"
#include "jit/ptx.h"
#include "support/imports.h"
#include "support/ranges.h"
#include "support/util.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

// What a thread gets when nvlink cannot bound a kernel's stack. The driver's 1 KiB is a few calls
// deep. The driver sets this much aside for every thread that the GPU can hold: 2 GiB on an H100.
enum { RECURSIVE_STACK_BYTES = 8 * KIB };

// The device runtime needs threads of a warp to be scheduled independently.
enum { OLDEST_SM = 70 };

#define DECLARE(name, suffix, ...) static int (*name)(__VA_ARGS__);
CUDA_DRIVER_FUNCTIONS(DECLARE)

static uint64_t stack_bytes;
static bool uses_graphs;
static pid_t process;         // that has started the driver
static _Atomic pid_t exiting; // the thread that is about to stop it

static struct status load_driver(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver)
    return fail(STATUS_NOT_FOUND, "no NVIDIA driver (%s)", dlerror());
#define LOAD(name, suffix, ...) {(void **)&(name), #name suffix},
  static const struct import imports[] = {CUDA_DRIVER_FUNCTIONS(LOAD)};
  const char *missing = import_functions(driver, imports, COUNT_OF(imports));
  return missing ? fail(STATUS_FAILED, "the NVIDIA driver is too old: it lacks %s", missing) : OK;
}

static struct status outcome(int result) {
  if (result == CUDA_SUCCESS)
    return OK;
  if (result == CUDA_ERROR_NOT_READY)
    return (struct status){STATUS_BUSY, ""};
  if (process && process != getpid())
    return fail(STATUS_FAILED, "this process was made by fork, and the NVIDIA driver serves only "
                               "its parent; have it run a program with exec instead");
  // Other threads may still be at work while one exits, and that is no error of the program's.
  while (result == CUDA_ERROR_DEINITIALIZED && exiting && exiting != gettid())
    pause();
  const char *text = NULL;
  cuGetErrorString(result, &text);
  enum status_code code = result == CUDA_ERROR_OUT_OF_MEMORY ? STATUS_NO_MEMORY
                          : result == CUDA_ERROR_NOT_FOUND   ? STATUS_NOT_FOUND
                                                             : STATUS_FAILED;
  return fail(code, "%s (CUDA error %d)", text ?: "unknown error", result);
}

// A thread that has chosen another context, say with cudaSetDevice, gets it back after the call.
#define IN_CONTEXT(context, call)                                                                  \
  ({                                                                                               \
    backend_context *previous = NULL;                                                              \
    cuCtxGetCurrent(&previous);                                                                    \
    int result = previous == (context) ? CUDA_SUCCESS : cuCtxSetCurrent(context);                  \
    if (result == CUDA_SUCCESS)                                                                    \
      result = (call);                                                                             \
    if (previous && previous != (context))                                                         \
      cuCtxSetCurrent(previous);                                                                   \
    outcome(result);                                                                               \
  })

// Exit handlers run last to first, so this comes just before the driver's. If the driver has
// started after main, that is sooner than the end which core/ending.h notes.
static void note_exit(void) { exiting = gettid(); }

static struct status discover(const struct settings *settings, int *count) {
  stack_bytes = settings->stack_bytes;
  // Nsight Systems would show a graph in place of its kernel.
  uses_graphs = setting_or(settings->cuda_graphs, !getenv("CUDA_INJECTION64_PATH"));
  TRY(load_driver());
  TRY(outcome(cuInit(0)));
  if (!process) {
    process = getpid();
    atexit(note_exit);
  }
  TRY(outcome(cuDeviceGetCount(count)));
  return *count ? OK : fail(STATUS_NOT_FOUND, "the NVIDIA driver shows no GPU");
}

// As nvidia-smi shows it.
static struct status read_uid(int device, struct device_info *info) {
  uint8_t uuid[16];
  TRY(outcome(cuDeviceGetUuid(uuid, device)));
  char *end = stpcpy(info->uid, "GPU");
  for (size_t i = 0; i < sizeof uuid; i++)
    end += sprintf(end, "%s%02x", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "", uuid[i]);
  return OK;
}

static struct status describe(int index, struct device_info *info) {
  int device;
  TRY(outcome(cuDeviceGet(&device, index)));
  TRY(outcome(cuDeviceGetName(info->name, sizeof info->name, device)));
  TRY(outcome(cuDeviceTotalMem(&info->memory_bytes, device)));
  TRY(read_uid(device, info));
  uint32_t major = 0, minor = 0, shared_bytes = 0, reaches_pageable_memory = 0;
  const struct {
    uint32_t *value;
    int attribute;
  } queries[] = {
      {&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
      {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
      {&shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
      {&reaches_pageable_memory, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS},
      {&info->processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {&info->max_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
      {&info->max_teams, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
  };
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    TRY(outcome(cuDeviceGetAttribute(queries[i].value, queries[i].attribute, device)));
  info->shared_bytes = shared_bytes;
  info->reaches_pageable_memory = reaches_pageable_memory;
  info->clock_hz = NS_PER_SECOND;
  info->sm = major * 10 + minor;
  snprintf(info->target, sizeof info->target, "sm_%u", info->sm);
  if (info->sm < OLDEST_SM)
    return fail(STATUS_FAILED, "%s is %s, and Ferry needs sm_%d or later", info->name, info->target,
                OLDEST_SM);
  return OK;
}

// A cubin runs on its own generation, from its own minor version on.
static bool accepts(const struct device_info *info, const struct image *image) {
  if (image->kind == IMAGE_NVPTX_BITCODE)
    return true;
  return image->kind == IMAGE_CUBIN && image->sm / 10 == info->sm / 10 && image->sm <= info->sm;
}

static bool is_current(int index) {
  int device, current;
  return !cuDeviceGet(&device, index) && !cuCtxGetDevice(&current) && current == device;
}

static struct status open_device(int index, backend_context **context) {
  int device;
  TRY(outcome(cuDeviceGet(&device, index)));
  return outcome(cuDevicePrimaryCtxRetain(context, device));
}

static struct status allocate(backend_context *context, enum memory_kind kind, size_t size,
                              void **memory) {
  unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
  return IN_CONTEXT(context, kind == MEMORY_DEVICE ? cuMemAlloc(memory, size)
                             : kind == MEMORY_PINNED
                                 ? cuMemHostAlloc(memory, size, flags)
                                 : cuMemAllocManaged(memory, size, CU_MEM_ATTACH_GLOBAL));
}

// Here and in unload, a failure is a context that is already gone, and its memory with it.
static void release(backend_context *context, enum memory_kind kind, void *memory, size_t size) {
  IN_CONTEXT(context, kind == MEMORY_PINNED ? cuMemFreeHost(memory) : cuMemFree(memory));
}

// The driver has no host address for device memory, and does not know pageable memory at all.
static bool reaches_byte(backend_context *context, const char *byte) {
  void *host = NULL;
  IN_CONTEXT(context,
             cuPointerGetAttribute((void *)&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, byte));
  return host == byte;
}

static bool reaches(backend_context *context, const void *host, size_t size) {
  return reaches_byte(context, host) && reaches_byte(context, (const char *)host + size - 1);
}

// Only memory that the current context can use has a device pointer.
static bool holds(backend_context *context, const void *address, size_t size) {
  char *pointer = NULL, *start = NULL;
  size_t bytes = 0;
  IN_CONTEXT(context,
             cuPointerGetAttribute((void *)&pointer, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address)
                 ?: cuPointerGetAttribute((void *)&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                          address)
                 ?: cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address));
  return pointer == address && range_contains(range_of(start, bytes), range_of(address, size));
}

static int link_ptx(void *linker, char *ptx, struct bytes *cubin) {
  void *linked;
  int result = cuLinkAddData(linker, CU_JIT_INPUT_PTX, ptx, strlen(ptx) + 1, "image", 0, NULL, NULL)
                   ?: cuLinkComplete(linker, &linked, &cubin->size);
  if (result == CUDA_SUCCESS)
    cubin->data = memcpy(allocated(malloc(cubin->size)), linked, cubin->size);
  cuLinkDestroy(linker);
  return result;
}

// The driver keeps what it compiles in its own cache.
static struct status compile(backend_context *context, struct bytes bitcode, struct bytes *cubin) {
  void *library = dlopen(PTX_LIBRARY, RTLD_NOW);
  emit_ptx_fn *emit_ptx = library ? (emit_ptx_fn *)dlsym(library, PTX_SYMBOL) : NULL;
  if (!emit_ptx)
    return fail(STATUS_FAILED, "-fopenmp-target-jit needs libLLVM at run time: %s", dlerror());
  char *ptx;
  TRY(emit_ptx(bitcode, &ptx));
  char log[512] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  void *linker;
  struct status status =
      IN_CONTEXT(context, cuLinkCreate(COUNT_OF(options), options, values, &linker)
                              ?: link_ptx(linker, ptx, cubin));
  free(ptx);
  return status.code == STATUS_OK ? OK : fail(status.code, "%s: %s", status.text, log);
}

static struct status reserve_stack(backend_context *context, size_t wanted) {
  size_t current = 0;
  TRY(IN_CONTEXT(context, cuCtxGetLimit(&current, CU_LIMIT_STACK_SIZE)));
  if (wanted <= current)
    return OK;
  struct status status = IN_CONTEXT(context, cuCtxSetLimit(CU_LIMIT_STACK_SIZE, wanted));
  if (status.code != STATUS_OK)
    return fail(status.code, "no stack of %s for each thread (see FERRY_STACK_SIZE): %s",
                size_text(wanted).text, status.text);
  return OK;
}

static struct status load(backend_context *context, const struct image *image,
                          backend_module **module) {
  TRY(reserve_stack(
      context, setting_or(stack_bytes, image->has_unbounded_stack ? RECURSIVE_STACK_BYTES : 0)));
  return IN_CONTEXT(context, cuModuleLoadData(module, image->bytes.data));
}

static void unload(backend_context *context, backend_module *module) {
  IN_CONTEXT(context, cuModuleUnload(module));
}

static struct status find_variable(backend_context *context, backend_module *module,
                                   const char *name, void **address, size_t *size) {
  return IN_CONTEXT(context, cuModuleGetGlobal(address, size, module, name));
}

static struct status find_kernel(backend_context *context, backend_module *module, const char *name,
                                 struct kernel_info *info) {
  info->warp_size = 32;
  TRY(IN_CONTEXT(context, cuModuleGetFunction(&info->handle, module, name)));
  TRY(IN_CONTEXT(context,
                 cuFuncGetAttribute(&info->registers, CU_FUNC_ATTRIBUTE_NUM_REGS, info->handle)));
  return IN_CONTEXT(context,
                    cuFuncGetAttribute(&info->max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                       info->handle));
}

static struct status occupancy(backend_context *context, backend_kernel *kernel, uint32_t threads,
                               uint32_t *teams) {
  return IN_CONTEXT(context,
                    cuOccupancyMaxActiveBlocksPerMultiprocessor(teams, kernel, threads, 0));
}

// Like LLVM's, Ferry's streams are not ordered against CUDA's default stream.
static struct status create_stream(backend_context *context, backend_stream **stream) {
  return IN_CONTEXT(context, cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
}

static void destroy_stream(backend_context *context, backend_stream *stream) {
  IN_CONTEXT(context, cuStreamDestroy(stream));
}

// With unified addressing, cuMemcpyAsync finds which device each side is on.
static struct status copy(backend_context *context, backend_stream *stream,
                          enum direction direction, void *to, const void *from, size_t size) {
  return IN_CONTEXT(context, direction == HOST_TO_DEVICE ? cuMemcpyHtoDAsync(to, from, size, stream)
                             : direction == DEVICE_TO_HOST
                                 ? cuMemcpyDtoHAsync(to, from, size, stream)
                                 : cuMemcpyAsync(to, from, size, stream));
}

static struct cuda_copy_side copy_side(bool is_host, const void *address, size_t pitch) {
  return is_host ? (struct cuda_copy_side){.memory_type = CU_MEMORYTYPE_HOST,
                                           .host = address,
                                           .pitch = pitch}
                 : (struct cuda_copy_side){
                       .memory_type = CU_MEMORYTYPE_DEVICE, .device = address, .pitch = pitch};
}

// The driver may refuse a pitch that is very large, or that it did not choose itself.
static struct status copy_rows(backend_context *context, backend_stream *stream,
                               enum direction direction, void *to, const void *from, size_t width,
                               struct axis rows) {
  struct cuda_copy_2d plane = {copy_side(direction == HOST_TO_DEVICE, from, rows.from_pitch),
                               copy_side(direction == DEVICE_TO_HOST, to, rows.to_pitch), width,
                               rows.count};
  int answer = CUDA_SUCCESS;
  struct status status = IN_CONTEXT(context, answer = cuMemcpy2DAsync(&plane, stream));
  if (answer != CUDA_ERROR_INVALID_VALUE)
    return status;
  for (size_t i = 0; i < rows.count; i++)
    TRY(copy(context, stream, direction, (char *)to + i * rows.to_pitch,
             (const char *)from + i * rows.from_pitch, width));
  return OK;
}

static struct status fill(backend_context *context, backend_stream *stream, void *to, uint8_t byte,
                          size_t size) {
  return IN_CONTEXT(context, cuMemsetD8Async(to, byte, size, stream));
}

// `addresses` has room for one of each argument.
static struct cuda_kernel_node node_of(backend_kernel *kernel, struct grid grid, void **arguments,
                                       size_t count, void **addresses) {
  struct cuda_kernel_node node = {kernel, .shared_bytes = grid.shared_bytes, addresses};
  memcpy(node.teams, grid.team_shape, sizeof node.teams);
  memcpy(node.threads, grid.thread_shape, sizeof node.threads);
  for (size_t i = 0; i < count; i++)
    addresses[i] = &arguments[i];
  return node;
}

static struct status launch(backend_context *context, backend_stream *stream,
                            backend_kernel *kernel, struct grid grid, void **arguments,
                            size_t count) {
  void *addresses[count + 1];
  struct cuda_kernel_node node = node_of(kernel, grid, arguments, count, addresses);
  return IN_CONTEXT(context, cuLaunchKernel(kernel, node.teams[0], node.teams[1], node.teams[2],
                                            node.threads[0], node.threads[1], node.threads[2],
                                            node.shared_bytes, stream, node.arguments, NULL));
}

// A graph of one kernel. To set its arguments and launch it takes the host half as long as a plain
// launch, and just as long if the grid has changed.
struct backend_recording {
  backend_kernel *kernel;
  void *graph, *node, *executable;
};

static void forget(backend_context *context, backend_recording *recording) {
  IN_CONTEXT(context, cuGraphExecDestroy(recording->executable));
  IN_CONTEXT(context, cuGraphDestroy(recording->graph));
  free(recording);
}

// A call that fails may leave anything in its result.
static backend_recording *record(backend_context *context, backend_kernel *kernel, struct grid grid,
                                 void **arguments, size_t count) {
  backend_recording made = {.kernel = kernel};
  if (!uses_graphs || IN_CONTEXT(context, cuGraphCreate(&made.graph, 0)).code != STATUS_OK)
    return NULL;
  void *addresses[count + 1];
  struct cuda_kernel_node node = node_of(kernel, grid, arguments, count, addresses);
  struct status status =
      IN_CONTEXT(context, cuGraphAddKernelNode(&made.node, made.graph, NULL, 0, &node)
                              ?: cuGraphInstantiateWithFlags(&made.executable, made.graph, 0));
  if (status.code == STATUS_OK)
    return memcpy(NEW(backend_recording), &made, sizeof made);
  IN_CONTEXT(context, cuGraphDestroy(made.graph));
  return NULL;
}

static struct status replay(backend_context *context, backend_stream *stream,
                            backend_recording *recording, struct grid grid, void **arguments,
                            size_t count) {
  void *addresses[count + 1];
  struct cuda_kernel_node node = node_of(recording->kernel, grid, arguments, count, addresses);
  return IN_CONTEXT(context,
                    cuGraphExecKernelNodeSetParams(recording->executable, recording->node, &node)
                        ?: cuGraphLaunch(recording->executable, stream));
}

// With no flags, the write is ordered after the stream's earlier writes at system scope.
static struct status signal_flag(backend_context *context, backend_stream *stream, uint32_t *flag,
                                 uint32_t value) {
  return IN_CONTEXT(context, cuStreamWriteValue32(stream, flag, value, 0));
}

static struct status poll_stream(backend_context *context, backend_stream *stream) {
  return IN_CONTEXT(context, cuStreamQuery(stream));
}

static struct status synchronize(backend_context *context, backend_stream *stream) {
  return IN_CONTEXT(context, cuStreamSynchronize(stream));
}

const struct backend cuda_backend = {
    .vendor = "nvidia",
    .discover = discover,
    .describe = describe,
    .accepts = accepts,
    .is_current = is_current,
    .open = open_device,
    .allocate = allocate,
    .release = release,
    .reaches = reaches,
    .holds = holds,
    .compile = compile,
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
    .record = record,
    .replay = replay,
    .forget = forget,
    .signal = signal_flag,
    .poll = poll_stream,
    .synchronize = synchronize,
};
