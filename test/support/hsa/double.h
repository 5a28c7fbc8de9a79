// A test double of libhsa-runtime64 (ROCr), built against ROCm's own headers. It runs kernels on
// the simulator. Where a call breaks a rule of the HSA specification or of ROCr, which on a GPU may
// be an error code, a hang or wrong data, it says which and aborts.
//
// HSA_DOUBLE_TARGET is its GPUs' target ID. FERRY_SIM_DEVICES and FERRY_SIM_MEMORY give their
// number and size. HSA_DOUBLE is a list of these words:
//
//   apu          the GPUs share the host's memory
//   no-gpu       there is none
//   no-peers     they cannot reach each other's memory
//   no-sdma      they have no copy engine, as with HSA_ENABLE_SDMA=0
//   rocm-5       it lacks the attributes of later releases
//   rocm-6.0     likewise, and it takes no code object of version 6
//   copy-error   copies of 12345 bytes fail
//   reset        a kernel that traps resets the GPU
//   linger       a kernel completes 50 ms after its last write
//   statics      it takes no call once C++ would have destroyed its static objects
//   watch        every store to a queue is checked, which is slow
//   trace        it prints each copy and dispatch
#ifndef FERRY_TEST_HSA_DOUBLE_H
#define FERRY_TEST_HSA_DOUBLE_H

#define _GNU_SOURCE

#pragma GCC visibility push(default)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#pragma GCC visibility pop

#include "backend/backend.h"
#include "backend/hsa/metadata.h"
#include "support/ranges.h"

#include <string.h>

// --- rules.c ---

__attribute__((format(printf, 2, 3))) _Noreturn void violation(const char *where,
                                                               const char *format, ...);
#define RULE(holds, ...) ((holds) ? (void)0 : violation(__func__, __VA_ARGS__))

bool has_option(const char *word);
__attribute__((format(printf, 1, 2))) void trace(const char *format, ...);

// One lock guards all state. A callback may take it again.
void lock(void);
void unlock(void);
void wait_for_change(uint64_t most_ns);
void announce_change(void);

// Starts each function of the API, and holds the lock until it returns.
#define ENTER __attribute__((cleanup(leave), unused)) int entered = enter(__func__)
int enter(const char *function);
void leave(int *entered);
extern bool is_initialised, has_exited;

// A handle is never given out twice, so one that has been destroyed is known for that.
enum kind { AGENT = 1, ISA, POOL, SIGNAL, READER, EXECUTABLE, SYMBOL, KERNEL_OBJECT };
uint64_t new_handle(enum kind kind, void *object);
void retire_handle(uint64_t handle);
void *object_of(uint64_t handle, enum kind kind, const char *function);
#define OBJECT(wrapper, kind) object_of((wrapper).handle, kind, __func__)

// --- agents.c ---

enum { GROUP_BYTES = 64 << 10, MOST_THREADS = 1024 };

struct agent {
  hsa_agent_t handle;
  hsa_device_type_t type;
  uint64_t bit; // in sets of agents
  hsa_isa_t isa;
  VECTOR(struct pool *) pools;
  hsa_agent_t nearest_cpu;
};

struct pool {
  hsa_amd_memory_pool_t handle;
  struct agent *owner;
  hsa_amd_segment_t segment;
  uint32_t flags;
  uint64_t bytes, used_bytes;
};

static inline bool is_gpu(const struct agent *agent) { return agent->type == HSA_DEVICE_TYPE_GPU; }

const char *gpu_target(void);
bool has_xnack(void);
// The GPUs of a set, in an array from `allocate`.
hsa_agent_t *list_gpus(uint64_t set, void *(*allocate)(size_t), uint32_t *count);
hsa_amd_memory_pool_access_t pool_access(const struct agent *agent, const struct pool *pool);
// Aborts, as ROCr does, unless a handler takes it.
void raise_event(const hsa_amd_event_t *event);

// --- memory.c ---

struct allocation {
  struct range range;
  struct pool *pool;
  uint64_t users; // the agents that have access
  bool is_variable;
};

// NULL if no allocation has the range's first byte. One that has must have it all.
struct allocation *allocation_at(const void *address, size_t size, const char *function);
struct allocation *add_variable(struct agent *gpu, void *address, size_t size);
void remove_allocation(struct allocation *allocation, const char *function);

// --- loader.c ---

struct kernel {
  const char *name;
  struct executable *executable;
  struct agent *gpu;
  backend_kernel *simulated;
  struct kernel_metadata metadata; // for its parameters and its most threads
  struct descriptor {
    uint32_t group_bytes, private_bytes, argument_bytes;
    char others[44];
    uint16_t : 10, is_wave32 : 1, has_dynamic_stack : 1;
  } descriptor;
};

extern __typeof__(ferry_sim_dispatch) *simulate;

// --- signals.c ---

struct signal {
  hsa_signal_t handle;
  hsa_signal_value_t value;
  uint64_t looks;     // by the host, since it has set the value
  bool is_unreleased; // a kernel has lowered it, without releasing its writes to the system
  struct queue *rung; // if it is a doorbell
};

struct signal *new_signal(hsa_signal_value_t value);

// --- engine.c ---

enum { MOST_DEPENDENCES = 5, HIDDEN_BYTES = 256 };

struct rows {
  char *first;
  size_t pitch;
};

// A copy or a packet that has not completed.
struct work {
  enum { COPY, BARRIER, DISPATCH } type;
  struct signal *done, *after[MOST_DEPENDENCES];
  bool is_wanted, has_started, is_marked;

  struct rows to, from; // a fill has no `from`
  size_t width, count;

  struct queue *queue;
  uint64_t index;
  hsa_kernel_dispatch_packet_t packet;
  const struct kernel *kernel;
  char *arguments; // as they were when the doorbell rang
};

void submit(struct work work, const char *function);
// For a copy that the caller makes at once.
void check_for_races(const struct work *copy, const char *function);
// Does the work that a signal waits for, as far as it can be done now.
void want(const struct signal *signal);
void advance(void);

typedef bool work_test(const struct work *work, const void *subject);
bool any_work(work_test *test, const void *subject);
work_test completes, waits_for, touches, runs_in, is_queued_in;

// --- queues.c, packets.c, watch.c ---

struct queue {
  hsa_queue_t public;
  hsa_kernel_dispatch_packet_t *ring; // the double's own view
  struct agent *gpu;
  uint64_t written, submitted, read; // indices
  void (*on_error)(hsa_status_t, hsa_queue_t *, void *);
  void *data;
  bool is_destroyed;
};

static inline unsigned header_field(const hsa_kernel_dispatch_packet_t *packet, int offset,
                                    int width) {
  return packet->header >> offset & ((1u << width) - 1);
}
#define HEADER(packet, field)                                                                      \
  header_field(packet, HSA_PACKET_HEADER_##field, HSA_PACKET_HEADER_WIDTH_##field)

void ring_doorbell(struct queue *queue, hsa_signal_value_t index);
// Takes a packet out of its queue.
void consume(const struct work *work);
struct work read_packet(struct queue *queue, uint64_t index);
// Without the lock. False if the kernel fails, which has then been reported.
bool run_kernel(const struct work *work);
void watch_ring(const struct queue *queue);

#endif
