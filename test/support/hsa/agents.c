// The machine: a NUMA node with memory and one without, an agent that is neither a CPU nor a GPU,
// and the GPUs. Their pools are those of ROCr, in its order.
#include "double.h"

#include <stdio.h>
#include <unistd.h>

// From ROCm 6's headers.
enum {
  TIMESTAMP_FREQUENCY = 0xA016,
  NEAREST_CPU = 0xA113,
  MEMORY_PROPERTIES = 0xA114,
  IS_APU_BIT = 1,
  EXTENDED_SCOPE_FINE_GRAINED = 8,
};

// Few enough for the simulator to hold all the teams that they would.
enum { COMPUTE_UNITS = 8, MOST_GPUS = 32 };

static VECTOR(struct agent *) agents;
static VECTOR(struct handler {
  hsa_amd_system_event_callback_t call;
  void *data;
}) handlers;

const char *gpu_target(void) { return getenv("HSA_DOUBLE_TARGET") ?: "gfx90a:sramecc+:xnack-"; }
bool has_xnack(void) { return strstr(gpu_target(), "xnack+"); }

static struct agent *add_agent(hsa_device_type_t type) {
  struct agent *agent = NEW(struct agent);
  *agent = (struct agent){{new_handle(AGENT, agent)}, type, .bit = 1ull << agents.count};
  PUSH(agents, agent);
  return agent;
}

static void add_pool(struct agent *owner, hsa_amd_segment_t segment, uint32_t flags,
                     uint64_t bytes) {
  struct pool *pool = NEW(struct pool);
  *pool = (struct pool){{new_handle(POOL, pool)}, owner, segment, flags, .bytes = bytes};
  PUSH(owner->pools, pool);
}

static hsa_agent_t add_cpu(uint64_t bytes) {
  struct agent *cpu = add_agent(HSA_DEVICE_TYPE_CPU);
  const uint32_t kinds[] = {
      HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, EXTENDED_SCOPE_FINE_GRAINED,
      HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
      HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    add_pool(cpu, HSA_AMD_SEGMENT_GLOBAL, kinds[i], bytes);
  return cpu->handle;
}

static void add_gpu(hsa_agent_t nearest_cpu, uint64_t bytes) {
  struct agent *gpu = add_agent(HSA_DEVICE_TYPE_GPU);
  gpu->isa.handle = new_handle(ISA, gpu);
  gpu->nearest_cpu = nearest_cpu;
  add_pool(gpu, HSA_AMD_SEGMENT_GLOBAL, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, bytes);
  add_pool(gpu, HSA_AMD_SEGMENT_GLOBAL, EXTENDED_SCOPE_FINE_GRAINED, bytes);
  add_pool(gpu, HSA_AMD_SEGMENT_GROUP, 0, GROUP_BYTES);
}

static void destroy_statics(void) {
  ENTER;
  trace("static objects destroyed");
  has_exited = true;
}

hsa_status_t hsa_init(void) {
  lock();
  if (!is_initialised) {
    if (has_option("statics"))
      atexit(destroy_statics);
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize();
    hsa_agent_t cpus[] = {add_cpu(bytes), add_cpu(0)};
    add_agent(HSA_DEVICE_TYPE_DSP);
    for (size_t i = 0; i < MIN(settings()->sim_devices, MOST_GPUS) && !has_option("no-gpu"); i++)
      add_gpu(cpus[i % 2], setting_or(settings()->sim_memory_bytes, bytes));
  }
  is_initialised = true;
  unlock();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **text) {
  *text = status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ? "OUT_OF_RESOURCES: Short. Long."
          : status == HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS
              ? "INCOMPATIBLE_ARGUMENTS: Short. Long."
              : "ANOTHER_ERROR: Short. Long.";
  return HSA_STATUS_SUCCESS;
}

// Writes as many bytes as ROCr does, so that too small a variable shows.
#define ANSWER(type, ...)                                                                          \
  return memcpy(value, &(type){__VA_ARGS__}, sizeof(type)), HSA_STATUS_SUCCESS

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  ENTER;
  if (attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY)
    ANSWER(uint64_t, NS_PER_SECOND);
  RULE(attribute == HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT, "unknown attribute %#x",
       attribute);
  ANSWER(bool, has_xnack());
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data) {
  ENTER;
  hsa_status_t status = HSA_STATUS_SUCCESS;
  FOR_EACH (agent, agents)
    status = status ?: visit((*agent)->handle, data);
  return status;
}

hsa_agent_t *list_gpus(uint64_t set, void *(*allocate)(size_t), uint32_t *count) {
  hsa_agent_t *list = allocate(agents.count * sizeof *list);
  *count = 0;
  FOR_EACH_BIT (index, set)
    if (is_gpu(agents.at[index]))
      list[(*count)++] = agents.at[index]->handle;
  return list;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t handle, hsa_agent_info_t attribute, void *value) {
  ENTER;
  const struct agent *agent = OBJECT(handle, AGENT);
  if (attribute == HSA_AGENT_INFO_DEVICE)
    ANSWER(hsa_device_type_t, agent->type);
  RULE(is_gpu(agent), "attribute %#x of an agent that is no GPU", attribute);
  if (has_option("rocm-5") && (int)attribute >= NEAREST_CPU)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (has_option("rocm-6.0") && (int)attribute >= MEMORY_PROPERTIES)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  typedef char name[64];
  typedef uint8_t flags[8];
  switch ((int)attribute) {
  case HSA_AGENT_INFO_PROFILE:
    ANSWER(hsa_profile_t, HSA_PROFILE_BASE);
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    ANSWER(uint32_t, MOST_THREADS);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    ANSWER(uint32_t, COMPUTE_UNITS);
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    ANSWER(name, "HSA Double");
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    ANSWER(uint32_t, 32);
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
    ANSWER(uint32_t, strncmp(gpu_target(), "gfx9", 4) == 0 ? 4 : 2);
  case HSA_AMD_AGENT_INFO_UUID:
    ANSWER(__typeof__("GPU-XX"), "GPU-XX");
  case TIMESTAMP_FREQUENCY:
    ANSWER(uint64_t, NS_PER_SECOND);
  case NEAREST_CPU:
    ANSWER(uint64_t, agent->nearest_cpu.handle);
  case MEMORY_PROPERTIES:
    ANSWER(flags, has_option("apu") << IS_APU_BIT);
  default:
    violation(__func__, "unknown attribute %#x", attribute);
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t handle, hsa_status_t (*visit)(hsa_isa_t, void *),
                                    void *data) {
  ENTER;
  const struct agent *agent = OBJECT(handle, AGENT);
  return is_gpu(agent) ? visit(agent->isa, data) : HSA_STATUS_SUCCESS;
}

// The specification's length leaves out the name's last zero. ROCr's has it, and it is written.
hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
  ENTER;
  OBJECT(isa, ISA);
  char name[64];
  uint32_t size = snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", gpu_target()) + 1;
  if (attribute == HSA_ISA_INFO_NAME_LENGTH)
    ANSWER(uint32_t, size);
  RULE(attribute == HSA_ISA_INFO_NAME, "unknown attribute %#x", attribute);
  memcpy(value, name, size);
  return HSA_STATUS_SUCCESS;
}

// --- Pools ---

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t handle, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *), void *data) {
  ENTER;
  const struct agent *agent = OBJECT(handle, AGENT);
  hsa_status_t status = HSA_STATUS_SUCCESS;
  FOR_EACH (pool, agent->pools)
    status = status ?: visit((*pool)->handle, data);
  return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t handle,
                                          hsa_amd_memory_pool_info_t attribute, void *value) {
  ENTER;
  const struct pool *pool = OBJECT(handle, POOL);
  if (attribute == HSA_AMD_MEMORY_POOL_INFO_SEGMENT)
    ANSWER(hsa_amd_segment_t, pool->segment);
  if (attribute == HSA_AMD_MEMORY_POOL_INFO_SIZE)
    ANSWER(size_t, pool->bytes);
  RULE(attribute == HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, "unknown attribute %#x", attribute);
  RULE(pool->segment == HSA_AMD_SEGMENT_GLOBAL, "only a global pool has flags");
  ANSWER(uint32_t, pool->flags);
}

hsa_amd_memory_pool_access_t pool_access(const struct agent *agent, const struct pool *pool) {
  bool is_peer = is_gpu(agent) && is_gpu(pool->owner);
  return agent == pool->owner                ? HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT
         : is_peer && has_option("no-peers") ? HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED
                                             : HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t pool,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void *value) {
  ENTER;
  RULE(attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, "unknown attribute %#x", attribute);
  ANSWER(hsa_amd_memory_pool_access_t, pool_access(OBJECT(agent, AGENT), OBJECT(pool, POOL)));
}

// --- Events ---

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t call,
                                                   void *data) {
  ENTER;
  PUSH(handlers, (struct handler){call, data});
  return HSA_STATUS_SUCCESS;
}

void raise_event(const hsa_amd_event_t *event) {
  ENTER;
  bool is_handled = false;
  FOR_EACH (handler, handlers)
    is_handled |= handler->call(event, handler->data) == HSA_STATUS_SUCCESS;
  RULE(is_handled, "no handler has taken a fault of the GPU");
}
