// Loading a code object, and what is in it.
#include "gpu.h"

#include <stdio.h>
#include <string.h>

// What a thread gets on top of its known frames, if the linker cannot bound its stack. More allows
// deeper recursion, but the runtime sets it aside for every thread that the GPU can hold.
enum { RECURSIVE_STACK_BYTES = 16 * KIB };

// A wave's scratch memory is at most 8191 KiB, on gfx9.
enum { MOST_WAVE_STACK_BYTES = 8191 * KIB };

// Earlier versions have other hidden arguments.
enum { OLDEST_CODE_OBJECT = 5, NEWEST_CODE_OBJECT = 6 };

struct backend_module {
  hsa_reader reader; // must outlive the executable, as the image must outlive it
  hsa_executable executable;
  struct bytes notes;
  pthread_mutex_t lock;
  VECTOR(backend_kernel *) kernels;
};

void gpu_unload(backend_context *gpu, backend_module *module) {
  if (module->executable)
    hsa.executable_destroy(module->executable);
  if (module->reader)
    hsa.code_object_reader_destroy(module->reader);
  FOR_EACH (kernel, module->kernels) {
    free((*kernel)->metadata.parameters.at);
    free(*kernel);
  }
  free((void *)module->kernels.at);
  free(module);
}

static struct status build(backend_context *gpu, struct bytes bytes, backend_module *module) {
  TRY(HSA(code_object_reader_create_from_memory, bytes.data, bytes.size, &module->reader));
  TRY(HSA(executable_create_alt, (int)gpu->profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, NULL,
          &module->executable));
  int result = hsa.executable_load_agent_code_object(module->executable, gpu->agent, module->reader,
                                                     NULL, NULL);
  if (result == HSA_STATUS_ERROR_INVALID_CODE_OBJECT)
    return fail(STATUS_FAILED, "the ROCm runtime does not take its code object; for a ROCm before "
                               "6.2, build with -mcode-object-version=5");
  TRY(hsa_outcome(result));
  return HSA(executable_freeze, module->executable, NULL);
}

struct status gpu_load(backend_context *gpu, const struct image *image, backend_module **module) {
  unsigned version = image->code_object_version;
  if (version < OLDEST_CODE_OBJECT || version > NEWEST_CODE_OBJECT)
    return fail(STATUS_FAILED, "it is a code object of version %u, and Ferry takes %d and %d",
                version, OLDEST_CODE_OBJECT, NEWEST_CODE_OBJECT);
  *module = NEW(backend_module);
  **module = (backend_module){.notes = image->notes, .lock = PTHREAD_MUTEX_INITIALIZER};
  struct status status = build(gpu, image->bytes, *module);
  if (status.code != STATUS_OK)
    gpu_unload(gpu, *module);
  return status;
}

struct status gpu_find_variable(backend_context *gpu, backend_module *module, const char *name,
                                void **address, size_t *size) {
  hsa_symbol symbol;
  uint32_t bytes = 0;
  TRY(HSA(executable_get_symbol_by_name, module->executable, name, &gpu->agent, &symbol));
  TRY(HSA(executable_symbol_get_info, symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE, &bytes));
  *size = bytes;
  return HSA(executable_symbol_get_info, symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS,
             (void *)address);
}

static struct status size_stack(const backend_context *gpu, backend_kernel *kernel) {
  const struct kernel_metadata *metadata = &kernel->metadata;
  uint64_t most = MOST_WAVE_STACK_BYTES / metadata->warp_size;
  uint64_t stack =
      metadata->has_dynamic_stack ? setting_or(gpu->stack_bytes, RECURSIVE_STACK_BYTES) : 0;
  if (stack > most || metadata->private_bytes + stack > most)
    return fail(STATUS_FAILED,
                "no stack of %s for each thread (see FERRY_STACK_SIZE): the most is %s",
                size_text(metadata->private_bytes + stack).text, size_text(most).text);
  kernel->private_bytes = metadata->private_bytes + stack;
  return OK;
}

// The symbol that a dispatch names is the kernel's descriptor.
struct status gpu_find_kernel(backend_context *gpu, backend_module *module, const char *name,
                              struct kernel_info *info) {
  struct kernel_metadata metadata;
  TRY(read_kernel_metadata(module->notes, name, &metadata));
  backend_kernel *kernel = NEW(backend_kernel);
  kernel->metadata = metadata;
  pthread_mutex_lock(&module->lock);
  PUSH(module->kernels, kernel);
  pthread_mutex_unlock(&module->lock);
  *info = (struct kernel_info){kernel, MIN(metadata.max_threads, gpu->info.max_threads),
                               metadata.warp_size, metadata.vector_registers};

  char descriptor[strlen(name) + sizeof ".kd"];
  snprintf(descriptor, sizeof descriptor, "%s.kd", name);
  hsa_symbol symbol;
  TRY(HSA(executable_get_symbol_by_name, module->executable, descriptor, &gpu->agent, &symbol));
  TRY(HSA(executable_symbol_get_info, symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
          &kernel->object));
  return size_stack(gpu, kernel);
}

// The vector registers that a SIMD has for each lane of a wave. The runtime does not say. Some GPUs
// from gfx11 on have half as many again.
static uint32_t registers_per_lane(const char *target, uint32_t warp_size) {
  if (strncmp(target, "gfx9", strlen("gfx9")) != 0)
    return 32 * KIB / warp_size;
  bool has_accumulators = strncmp(target, "gfx90a", strlen("gfx90a")) == 0 || target[4] != '0';
  return has_accumulators ? 512 : 256;
}

struct status gpu_occupancy(backend_context *gpu, backend_kernel *kernel, uint32_t threads,
                            uint32_t *teams) {
  enum { REGISTER_GRANULE = 8 };
  const struct kernel_metadata *metadata = &kernel->metadata;
  uint32_t waves_per_simd = registers_per_lane(gpu->info.target, metadata->warp_size) /
                            round_up(MAX(metadata->vector_registers, 1), REGISTER_GRANULE);
  uint32_t waves = MIN(waves_per_simd * gpu->simds_per_processor, gpu->waves_per_processor);
  *teams = MIN(waves / divide_up(threads, metadata->warp_size),
               gpu->info.shared_bytes / MAX(metadata->group_bytes, 1));
  return OK;
}
