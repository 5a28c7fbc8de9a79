// An AMD GPU, and the operations of its back end that are not in hsa.c.
#ifndef FERRY_HSA_GPU_H
#define FERRY_HSA_GPU_H

#include "backend/backend.h"
#include "metadata.h"
#include "runtime.h"

#include <pthread.h>

// Streams share these. More let more streams pass each other, but each has scratch memory of its
// own, and once a GPU's few dozen are taken its driver gives them turns of milliseconds.
enum { HARDWARE_QUEUES = 8 };

struct hardware_queue {
  struct hsa_queue *ring;
  pthread_mutex_t writing; // so that the doorbell's value only rises
};

// An agent's pools; 0 for one that it lacks.
struct pools {
  hsa_pool coarse, fine, arguments;
  uint64_t coarse_bytes, group_bytes;
};

struct backend_context {
  hsa_agent agent, cpu;
  struct pools pools, cpu_pools;
  struct device_info info;
  uint32_t profile, waves_per_processor, simds_per_processor;
  uint64_t stack_bytes;   // the setting
  uint64_t wait_clock_hz; // of the host's clock that the runtime counts time-outs in

  pthread_mutex_t lock; // guards the next two
  struct hardware_queue queues[HARDWARE_QUEUES];
  uint32_t next_queue;

  _Atomic uint64_t unfinished; // operations, in all streams
  const char *_Atomic failure; // which ends all work on the GPU
};

struct backend_kernel {
  struct kernel_metadata metadata;
  uint64_t object;
  uint32_t private_bytes; // with the stack
};

// --- hsa.c ---

// NULL if the agent is no GPU.
backend_context *gpu_of(hsa_agent agent);
// For all GPUs, since host memory belongs to none of them.
struct status allow_all_gpus(void *memory);

// --- faults.c ---

struct status watch_for_faults(void);
void note_queue_error(int error, struct hsa_queue *ring, void *gpu);
// Fails once the GPU has.
struct status gpu_health(const backend_context *gpu);

// --- memory.c ---

struct status gpu_allocate(backend_context *, enum memory_kind, size_t size, void **memory);
struct status allocate_on_host(hsa_pool pool, size_t size, void **memory);
void gpu_release(backend_context *, enum memory_kind, void *memory, size_t size);
bool gpu_reaches(backend_context *, const void *host, size_t size);
bool gpu_holds(backend_context *, const void *address, size_t size);
struct status gpu_copy(backend_context *, backend_stream *, enum direction, void *to,
                       const void *from, size_t size);
struct status gpu_copy_rows(backend_context *, backend_stream *, enum direction, void *to,
                            const void *from, size_t width, struct axis rows);
struct status gpu_fill(backend_context *, backend_stream *, void *to, uint8_t byte, size_t size);

// --- executable.c ---

struct status gpu_load(backend_context *, const struct image *, backend_module **module);
void gpu_unload(backend_context *, backend_module *);
struct status gpu_find_variable(backend_context *, backend_module *, const char *name,
                                void **address, size_t *size);
struct status gpu_find_kernel(backend_context *, backend_module *, const char *name,
                              struct kernel_info *info);
struct status gpu_occupancy(backend_context *, backend_kernel *, uint32_t threads, uint32_t *teams);

// --- dispatch.c ---

struct status gpu_launch(backend_context *, backend_stream *, backend_kernel *, struct grid,
                         void **arguments, size_t count);
struct status gpu_lend(backend_context *, backend_stream *, void **device, void **queue);
struct status gpu_synchronize(backend_context *, backend_stream *);

#endif
