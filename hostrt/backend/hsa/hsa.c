// AMD GPUs, through the HSA runtime: finding them, and what they can run.
#include "stream.h"

#include <stdio.h>
#include <string.h>

static VECTOR(backend_context) gpus;
static VECTOR(hsa_agent) cpus;

backend_context *gpu_of(hsa_agent agent) {
  FOR_EACH (gpu, gpus)
    if (gpu->agent == agent)
      return gpu;
  return NULL;
}

struct status allow_all_gpus(void *memory) {
  hsa_agent agents[gpus.count];
  for (size_t i = 0; i < gpus.count; i++)
    agents[i] = gpus.at[i].agent;
  return HSA(amd_agents_allow_access, gpus.count, agents, NULL, memory);
}

// --- Discovery ---

static int add_agent(hsa_agent agent, void *unused) {
  uint32_t type;
  int result = hsa.agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type);
  if (result == HSA_STATUS_SUCCESS && type == HSA_DEVICE_TYPE_GPU)
    PUSH(gpus, (backend_context){agent, .lock = PTHREAD_MUTEX_INITIALIZER});
  if (result == HSA_STATUS_SUCCESS && type == HSA_DEVICE_TYPE_CPU)
    PUSH(cpus, agent);
  return result;
}

// hsa_init says "out of resources" whatever keeps it from the kernel's driver.
static struct status find_agents(void) {
  TRY(hsa_load());
  int result = hsa.init();
  if (result == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
    return fail(STATUS_NOT_FOUND, "the ROCm runtime finds no GPU (it needs the amdgpu driver, and "
                                  "access to /dev/kfd)");
  TRY(hsa_outcome(result));
  TRY(HSA(iterate_agents, add_agent, NULL));
  return gpus.count ? watch_for_faults() : fail(STATUS_NOT_FOUND, "the ROCm runtime shows no GPU");
}

static struct status found;

static void find_agents_once(void) {
  found = find_agents();
  found.text = allocated(strdup(found.text));
}

static struct status discover(const struct settings *settings, int *count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_agents_once);
  FOR_EACH (gpu, gpus)
    gpu->stack_bytes = settings->stack_bytes;
  *count = (int)gpus.count;
  return found;
}

// --- One GPU ---

static int add_pool(hsa_pool pool, void *state) {
  struct pools *pools = state;
  uint32_t segment = 0, flags = 0;
  size_t bytes = 0;
  int result = hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment)
                   ?: hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &bytes);
  if (segment == HSA_AMD_SEGMENT_GROUP)
    pools->group_bytes = bytes;
  if (result != HSA_STATUS_SUCCESS || segment != HSA_AMD_SEGMENT_GLOBAL || !bytes)
    return result;
  result = hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
  if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT) {
    pools->arguments = pool;
  } else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED) {
    pools->fine = pool;
  } else if (flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED && !pools->coarse) {
    pools->coarse = pool;
    pools->coarse_bytes = bytes;
  }
  return result;
}

// Host memory comes from the nearest NUMA node, or if that has none, from the first that has.
static struct status find_pools(backend_context *gpu) {
  gpu->pools = (struct pools){0};
  TRY(HSA(amd_agent_iterate_memory_pools, gpu->agent, add_pool, &gpu->pools));
  if (!gpu->pools.coarse)
    return fail(STATUS_FAILED, "%s has no memory pool of its own", gpu->info.name);
  for (size_t next = 0;; gpu->cpu = cpus.at[next++]) {
    gpu->cpu_pools = (struct pools){0};
    TRY(HSA(amd_agent_iterate_memory_pools, gpu->cpu, add_pool, &gpu->cpu_pools));
    if (gpu->cpu_pools.fine && gpu->cpu_pools.arguments)
      return OK;
    if (next == cpus.count)
      return fail(STATUS_FAILED, "the ROCm runtime shows no pool of host memory");
  }
}

// An agent's first ISA is its own, such as "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-".
static int read_target(hsa_isa isa, void *state) {
  struct device_info *info = state;
  uint32_t length = 0;
  int result = hsa.isa_get_info_alt(isa, HSA_ISA_INFO_NAME_LENGTH, &length);
  char *name = NEW_ARRAY(char, length + 1);
  result = result ?: hsa.isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name);
  snprintf(info->target, sizeof info->target, "%s", strstr(name, "gfx") ?: name);
  free(name);
  return result ?: HSA_STATUS_INFO_BREAK;
}

// ROCm 6.0 does not know the question.
static bool is_apu(const backend_context *gpu) {
  uint8_t properties[8] = {0};
  hsa.agent_get_info(gpu->agent, HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES, properties);
  return *properties >> HSA_AMD_MEMORY_PROPERTY_AGENT_IS_APU & 1;
}

static struct status query(backend_context *gpu, char *product) {
  struct device_info *info = &gpu->info;
  const struct {
    int attribute;
    void *value;
  } queries[] = {
      {HSA_AGENT_INFO_PROFILE, &gpu->profile},
      {HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, &info->max_threads},
      {HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &info->processors},
      {HSA_AMD_AGENT_INFO_PRODUCT_NAME, product},
      {HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, &gpu->waves_per_processor},
      {HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU, &gpu->simds_per_processor},
      {HSA_AMD_AGENT_INFO_UUID, info->uid},
      {HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY, &info->clock_hz},
      {HSA_AMD_AGENT_INFO_NEAREST_CPU, &gpu->cpu},
  };
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    if (hsa.agent_get_info(gpu->agent, queries[i].attribute, queries[i].value))
      return fail(STATUS_FAILED,
                  "the ROCm runtime lacks a GPU's attribute %#x; Ferry needs ROCm 6.0 or later",
                  queries[i].attribute);
  TRY(HSA(agent_iterate_isas, gpu->agent, read_target, info));
  TRY(HSA(system_get_info, HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &gpu->wait_clock_hz));
  return HSA(system_get_info, HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT,
             &info->reaches_pageable_memory);
}

static struct status describe(int index, struct device_info *described) {
  backend_context *gpu = &gpus.at[index];
  struct device_info *info = &gpu->info;
  char product[64] = "";
  TRY(query(gpu, product));
  snprintf(info->name, sizeof info->name, "%s", *product ? product : info->target);
  // Older ones need more hidden arguments, and other code from ROCm's libm.
  if (strchr("678", info->target[strlen("gfx")]))
    return fail(STATUS_FAILED, "%s is %s, and Ferry needs gfx900 or later", info->name,
                info->target);
  TRY(find_pools(gpu));
  if (strcmp(info->uid, "GPU-XX") == 0) // it has no serial number
    snprintf(info->uid, sizeof info->uid, "GPU-XX-%d", index);
  info->max_teams = UINT32_MAX / info->max_threads; // a dispatch counts its threads in 32 bits
  info->memory_bytes = gpu->pools.coarse_bytes;
  info->shared_bytes = gpu->pools.group_bytes;
  info->maps_in_place = info->reaches_pageable_memory && is_apu(gpu);
  *described = *info;
  return OK;
}

// A target ID is a processor, and features such as ":xnack+". Code that leaves one out runs with
// either setting.
static bool accepts(const struct device_info *info, const struct image *image) {
  size_t length = strcspn(image->target, ":");
  if (image->kind != IMAGE_AMDGPU || strcspn(info->target, ":") != length ||
      strncmp(info->target, image->target, length) != 0)
    return false;
  for (const char *feature = image->target + length; *feature; feature += length) {
    length = 1 + strcspn(feature + 1, ":");
    if (!memmem(info->target, strlen(info->target), feature, length))
      return false;
  }
  return true;
}

static struct status open_device(int index, backend_context **context) {
  *context = &gpus.at[index];
  return OK;
}

const struct backend hsa_backend = {
    .vendor = "amd",
    .discover = discover,
    .describe = describe,
    .accepts = accepts,
    .open = open_device,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .reaches = gpu_reaches,
    .holds = gpu_holds,
    .load = gpu_load,
    .unload = gpu_unload,
    .find_variable = gpu_find_variable,
    .find_kernel = gpu_find_kernel,
    .occupancy = gpu_occupancy,
    .create_stream = stream_create,
    .destroy_stream = stream_destroy,
    .lend = gpu_lend,
    .copy = gpu_copy,
    .copy_rows = gpu_copy_rows,
    .fill = gpu_fill,
    .launch = gpu_launch,
    .signal = stream_signal,
    .advance = stream_advance,
    .poll = stream_poll,
    .synchronize = gpu_synchronize,
};
