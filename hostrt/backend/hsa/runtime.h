// The part of the HSA runtime (ROCr) that Ferry uses, so that it builds without ROCm.
#ifndef FERRY_HSA_RUNTIME_H
#define FERRY_HSA_RUNTIME_H

#include "support/status.h"

#include <stddef.h>
#include <stdint.h>

// The runtime's handles are structs of one such word, which are passed as the word is.
typedef uint64_t hsa_agent, hsa_isa, hsa_pool, hsa_signal, hsa_reader, hsa_executable, hsa_symbol;

enum {
  HSA_STATUS_SUCCESS = 0,
  HSA_STATUS_INFO_BREAK = 1,
  HSA_STATUS_ERROR = 0x1000,
  HSA_STATUS_ERROR_INVALID_ALLOCATION = 0x1003,
  HSA_STATUS_ERROR_OUT_OF_RESOURCES = 0x1008,
  HSA_STATUS_ERROR_INVALID_CODE_OBJECT = 0x1010,
  HSA_STATUS_ERROR_INVALID_SYMBOL_NAME = 0x1013,
  HSA_STATUS_ERROR_EXCEPTION = 0x1016,

  HSA_AGENT_INFO_PROFILE = 4,
  HSA_AGENT_INFO_WORKGROUP_MAX_SIZE = 8,
  HSA_AGENT_INFO_DEVICE = 17,
  HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT = 0xA002,
  HSA_AMD_AGENT_INFO_PRODUCT_NAME = 0xA009,
  HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU = 0xA00A,
  HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU = 0xA00B,
  HSA_AMD_AGENT_INFO_UUID = 0xA011,
  HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY = 0xA016,
  HSA_AMD_AGENT_INFO_NEAREST_CPU = 0xA113,
  HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES = 0xA114,
  HSA_AMD_MEMORY_PROPERTY_AGENT_IS_APU = 1, // the number of a bit, not its mask
  HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY = 3,
  HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT = 0x202,
  HSA_DEVICE_TYPE_CPU = 0,
  HSA_DEVICE_TYPE_GPU = 1,
  HSA_ISA_INFO_NAME_LENGTH = 0,
  HSA_ISA_INFO_NAME = 1,

  HSA_AMD_MEMORY_POOL_INFO_SEGMENT = 0,
  HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS = 1,
  HSA_AMD_MEMORY_POOL_INFO_SIZE = 2,
  HSA_AMD_SEGMENT_GLOBAL = 0,
  HSA_AMD_SEGMENT_GROUP = 3,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT = 1,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED = 2,
  HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED = 4,
  HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS = 0,
  HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED = 0,
  HSA_EXT_POINTER_TYPE_UNKNOWN = 0,

  HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR = 2,
  HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE = 9,
  HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS = 21,
  HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT = 22,

  HSA_SIGNAL_CONDITION_LT = 2,
  HSA_WAIT_STATE_BLOCKED = 0,
  HSA_QUEUE_TYPE_MULTI = 0,
  HSA_PACKET_TYPE_KERNEL_DISPATCH = 2,
  HSA_PACKET_TYPE_BARRIER_AND = 3,
  HSA_FENCE_SCOPE_SYSTEM = 2,
  HSA_AMD_GPU_MEMORY_FAULT_EVENT = 0,
  HSA_AMD_GPU_HW_EXCEPTION_EVENT = 1,
  HSA_AMD_MEMORY_FAULT_READ_ONLY = 1 << 1,
  HSA_AMD_MEMORY_FAULT_DRAMECC = 1 << 4,
  HSA_AMD_MEMORY_FAULT_SRAMECC = 1 << 6,
};

struct hsa_queue {
  uint32_t type, features;
  struct hsa_packet *base_address;
  hsa_signal doorbell;
  uint32_t size, reserved;
  uint64_t id;
};

struct hsa_packet {
  union {
    struct {
      uint32_t type : 8, barrier : 1, acquire_scope : 2, release_scope : 2, : 3;
      uint32_t dimensions : 16; // of a dispatch
    };
    uint32_t first_word;
  };
  uint16_t threads[3], reserved0;
  uint32_t grid_threads[3];
  uint32_t private_bytes, group_bytes;
  uint64_t kernel_object;
  void *kernel_arguments;
  uint64_t reserved1;
  hsa_signal completion;
};

// A barrier packet has the same ends.
union hsa_barrier {
  struct hsa_packet packet;
  struct {
    uint64_t header;
    hsa_signal dependences[5];
  };
};
_Static_assert(sizeof(union hsa_barrier) == 64, "an AQL packet");

struct hsa_pointer_info {
  uint32_t size, type;
  char *agent_base, *host_base;
  size_t bytes;
  void *user_data;
  hsa_agent owner;
};

struct hsa_pitched_pointer {
  void *base;
  size_t pitch, slice;
};

struct hsa_dim3 {
  uint32_t x, y, z;
};

// The kinds of event that Ferry handles both start with the agent.
struct hsa_event {
  uint32_t type;
  hsa_agent agent;
  uint64_t fault_address;
  uint32_t fault_reasons;
};

// X(result, the name after "hsa_", parameters...). An `int` result is a status.
#define HSA_FUNCTIONS(X)                                                                           \
  X(int, init, void)                                                                               \
  X(int, status_string, int, const char **)                                                        \
  X(int, system_get_info, int, void *)                                                             \
  X(int, iterate_agents, int (*)(hsa_agent, void *), void *)                                       \
  X(int, agent_get_info, hsa_agent, int, void *)                                                   \
  X(int, agent_iterate_isas, hsa_agent, int (*)(hsa_isa, void *), void *)                          \
  X(int, isa_get_info_alt, hsa_isa, int, void *)                                                   \
  X(int, amd_register_system_event_handler, int (*)(const struct hsa_event *, void *), void *)     \
  X(int, amd_agent_iterate_memory_pools, hsa_agent, int (*)(hsa_pool, void *), void *)             \
  X(int, amd_memory_pool_get_info, hsa_pool, int, void *)                                          \
  X(int, amd_agent_memory_pool_get_info, hsa_agent, hsa_pool, int, void *)                         \
  X(int, amd_memory_pool_allocate, hsa_pool, size_t, uint32_t, void **)                            \
  X(int, amd_memory_pool_free, void *)                                                             \
  X(int, amd_agents_allow_access, uint32_t, const hsa_agent *, const uint32_t *, const void *)     \
  X(int, amd_pointer_info, const void *, struct hsa_pointer_info *, void *(*)(size_t), uint32_t *, \
    hsa_agent **)                                                                                  \
  X(int, memory_copy, void *, const void *, size_t)                                                \
  X(int, amd_memory_fill, void *, uint32_t, size_t)                                                \
  X(int, amd_memory_async_copy, void *, hsa_agent, const void *, hsa_agent, size_t, uint32_t,      \
    const hsa_signal *, hsa_signal)                                                                \
  X(int, amd_memory_async_copy_rect, const struct hsa_pitched_pointer *, const struct hsa_dim3 *,  \
    const struct hsa_pitched_pointer *, const struct hsa_dim3 *, const struct hsa_dim3 *,          \
    hsa_agent, int, uint32_t, const hsa_signal *, hsa_signal)                                      \
  X(int, code_object_reader_create_from_memory, const void *, size_t, hsa_reader *)                \
  X(int, code_object_reader_destroy, hsa_reader)                                                   \
  X(int, executable_create_alt, int, int, const char *, hsa_executable *)                          \
  X(int, executable_load_agent_code_object, hsa_executable, hsa_agent, hsa_reader, const char *,   \
    void *)                                                                                        \
  X(int, executable_freeze, hsa_executable, const char *)                                          \
  X(int, executable_destroy, hsa_executable)                                                       \
  X(int, executable_get_symbol_by_name, hsa_executable, const char *, const hsa_agent *,           \
    hsa_symbol *)                                                                                  \
  X(int, executable_symbol_get_info, hsa_symbol, int, void *)                                      \
  X(int, signal_create, int64_t, uint32_t, const hsa_agent *, hsa_signal *)                        \
  X(int, signal_destroy, hsa_signal)                                                               \
  X(int64_t, signal_load_scacquire, hsa_signal)                                                    \
  X(int64_t, signal_wait_scacquire, hsa_signal, int, int64_t, uint64_t, int)                       \
  X(void, signal_silent_store_relaxed, hsa_signal, int64_t)                                        \
  X(void, signal_store_screlease, hsa_signal, int64_t)                                             \
  X(int, queue_create, hsa_agent, uint32_t, uint32_t, void (*)(int, struct hsa_queue *, void *),   \
    void *, uint32_t, uint32_t, struct hsa_queue **)                                               \
  X(int, queue_destroy, struct hsa_queue *)                                                        \
  X(uint64_t, queue_add_write_index_relaxed, const struct hsa_queue *, uint64_t)                   \
  X(uint64_t, queue_load_read_index_scacquire, const struct hsa_queue *)

#define HSA_DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
extern struct hsa_functions {
  HSA_FUNCTIONS(HSA_DECLARE)
} hsa;

// Fills in `hsa`.
struct status hsa_load(void);

struct status hsa_outcome(int result);
#define HSA(name, ...) hsa_outcome(hsa.name(__VA_ARGS__))

#endif
