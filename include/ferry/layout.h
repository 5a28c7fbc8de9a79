// The layouts that the host runtime and the device runtime share. Not a public interface.
#ifndef FERRY_LAYOUT_H
#define FERRY_LAYOUT_H

#include <stdint.h>

// Raised with every change to this file: the device runtime is linked into users' programs, which
// may later meet another libferry.
#define FERRY_LAYOUT_VERSION 7

// --- What Clang 22 emits ---

enum ferry_execution_mode {
  FERRY_MODE_BARE = 0, // ompx_bare: the kernel has no environment, and does not start the runtime
  FERRY_MODE_GENERIC = 1,      // a main thread runs the region and wakes workers
  FERRY_MODE_SPMD = 2,         // all threads run it, each with its own copy of the team's variables
  FERRY_MODE_GENERIC_SPMD = 3, // generic code that OpenMPOpt has guarded so all threads can run it
};

enum ferry_schedule {
  CLANG_STATIC_CHUNKED = 33,
  CLANG_STATIC = 34,
  CLANG_DYNAMIC = 35,
  CLANG_GUIDED = 36,
  CLANG_RUNTIME = 37,
  CLANG_AUTO = 38,
  CLANG_STATIC_CHUNKED_SIMD = 45,
  CLANG_ORDERED_OFFSET = 32, // added to those above for an `ordered` loop
  CLANG_DISTRIBUTE_CHUNKED = 91,
  CLANG_DISTRIBUTE = 92,
  CLANG_MONOTONICITY_BITS = 3 << 29,
};

struct ferry_kernel_environment {
  uint8_t use_generic_state_machine;
  uint8_t may_nest;
  uint8_t mode;
  int32_t min_threads, max_threads;
  int32_t min_teams, max_teams;
  int32_t reduction_size;
  int32_t reduction_buffer_length;
  const void *ident;
  const void *dynamic_environment;
};
_Static_assert(sizeof(struct ferry_kernel_environment) == 48, "Clang 22's kernel environment");

#define FERRY_ENVIRONMENT_SUFFIX "_kernel_environment"

// --- What the pass plugin adds ---

// A kernel may have these beside it, named with the suffix. Sets of its parameters are masks.
#define FERRY_FACTS_SUFFIX "_facts"
struct ferry_kernel_facts {
  uint64_t results;  // the variables of its league reduction; see deviceRTL/result.c
  uint64_t is_plain; // it has no atomics and makes no calls, so it cannot wait for anything
  uint64_t is_heavy; // an iteration of its loop takes much longer than the start of a team
  // The rest is about its variant for long loops; see plugin/variant.c.
  uint32_t variant_threads; // that it must have; 0 if there is no variant
  uint32_t variant_rows;    // iterations of a thread that its loop takes at once
  uint64_t most_iterations;
  uint64_t reads, writes;    // no other of these may reach the memory of one that it writes
  uint64_t mixes_iterations; // so the program must not know which of them share a team
};
#define FERRY_VARIANT_SUFFIX "_long"

// An array of the device runtime whose name starts so has an element for each thread, which no
// other thread touches.
#define FERRY_OWN_PREFIX "__ferry_own_"

// --- What Ferry defines ---

enum {
  FERRY_QUEUES = 32,           // constructs in flight on one device; more wait for their turn
  FERRY_PACK_BYTES = 64 << 10, // a construct's small maps, side by side
  FERRY_PACK_UNIT = 16,        // the widest access of one thread
  // Teams that a lone thread folds in a league reduction. More make fewer rounds, but longer ones.
  FERRY_REDUCTION_FAN_IN = 32,
  // Iterations per thread of a long loop. Fewer leave the GPU busy starting teams; more make teams
  // drift apart in memory, which costs bandwidth.
  FERRY_STREAMING_ROWS = 4,
  FERRY_SERIAL_BITS = 21,
  FERRY_RESULTS = 8, // variables of a league reduction that can bypass device memory
  // A league reduction that needs no more than these uses the workspace itself.
  FERRY_NEAR_SLOT_BYTES = 64 << 10,
  FERRY_NEAR_GROUPS = 512,
  FERRY_LAPS = 512, // timed kernels of a queue that one transfer reports
};

// A team's slot in a league reduction. Clang copies a struct there as if it were aligned to 8.
static inline uint32_t ferry_slot_bytes(const struct ferry_kernel_environment *kernel) {
  return (kernel->reduction_size + 7) & -8;
}

// A kernel's first argument. Clang passes it on as a pointer and never reads through it, so it
// carries the launch's facts by value, at no memory access.
union ferry_launch {
  void *argument;
  struct {
    uint64_t queue : 5;
    uint64_t signals : 1;       // the last team copies the outbox and raises `done`
    uint64_t thread_limit : 11; // generic mode: the workers that regions may use
    uint64_t outbox_first : 12; // in pack units
    uint64_t outbox_count : 11;
    uint64_t is_timed : 1;               // it fills in the lap that `serial` gives
    uint64_t answers : 1;                // the results' parameters are their values
    uint64_t has_far_slots : 1;          // a league reduction uses the workspace's `far`
    uint64_t serial : FERRY_SERIAL_BITS; // to raise `done` to
  };
};

enum ferry_fault {
  FERRY_FAULT_NONE,
  FERRY_FAULT_HEAP_EXHAUSTED,
  FERRY_FAULT_TOO_MANY_CAPTURES,
  FERRY_FAULT_UNKNOWN_SCHEDULE,
  FERRY_FAULT_INDEX_WRAPS,
  FERRY_FAULT_ABORTED,
  FERRY_FAULT_LOCKSTEP_LOCK,
  FERRY_FAULT_LOCKSTEP_ORDER,
  FERRY_FAULT_LOCKSTEP_EVENT,
  FERRY_FAULT_LOCKSTEP_STATIC,
  FERRY_FAULT_UNKNOWN_REDUCTION,
};

// One per queue, in pinned host memory.
struct ferry_mailbox {
  uint32_t done;  // the serial number of the queue's last signal, which wraps
  uint32_t fault; // an enum ferry_fault, written to the first mailbox just before a kernel traps
  // The halves of each result, above a bit that says that they have come.
  _Alignas(64) uint64_t answers[FERRY_RESULTS][2];
  char results[FERRY_RESULTS][FERRY_PACK_UNIT]; // a league reduction's variables
  _Alignas(256) char pack[FERRY_PACK_BYTES];    // the host's side of the workspace's pack
};

// One per queue, in device memory. Kernels leave every counter at zero.
struct ferry_workspace {
  uint32_t finished_teams;
  struct ferry_reduction_space {
    void *slots;        // one per team and per group of teams
    uint32_t *arrivals; // one per group
  } far;
  struct ferry_lap {
    uint64_t begin, end; // on the steady counter
  } laps[FERRY_LAPS];
  // The kernel finds these without a load.
  _Alignas(256) uint32_t near_arrivals[FERRY_NEAR_GROUPS];
  char near_slots[FERRY_NEAR_SLOT_BYTES];
  _Alignas(256) char pack[FERRY_PACK_BYTES];
};

enum {
  FERRY_HEAP_UNIT = 16,
  FERRY_HEAP_CLASSES = 32,
  FERRY_HEAP_SHARDS = 4096, // more cost memory, fewer make threads contend for a free list
};

// The start of the device heap; all zeros is an empty heap.
struct ferry_heap {
  uint64_t used_units;
  _Alignas(256) uint64_t free_lists[FERRY_HEAP_CLASSES][FERRY_HEAP_SHARDS];
};

// The queue from device to host; deviceRTL/proxy.c has the protocol.
enum { FERRY_REQUEST_WORDS = 8 };

// Each word has 63 bits of payload above its valid bit.
struct ferry_request {
  _Alignas(64) uint64_t words[FERRY_REQUEST_WORDS];
};

// The valid bit of a ticket's words. It alternates with each lap, so nothing has to be cleared.
static inline uint64_t ferry_valid_bit(uint32_t ticket, uint32_t slots) {
  return !(ticket & slots);
}

struct ferry_proxy {
  struct ferry_request *ring; // pinned
  const uint32_t *served;     // pinned: the first ticket that the host has not finished with
  struct ferry_tickets {
    uint32_t next;
    _Alignas(128) uint32_t served; // a recent value of the host's count, which is slow to read
  } *tickets;
  uint32_t slots; // a power of two
};

// A request's first word. The others carry seven bytes each of a message, which may take many.
union ferry_request_header {
  uint64_t payload;
  struct {
    uint64_t message : 32; // unique among the messages under way
    uint64_t bytes : 6;
    uint64_t is_last : 1;
    uint64_t service : 8; // an enum ferry_service
  };
};
enum { FERRY_WORD_BYTES = 7, FERRY_REQUEST_BYTES = FERRY_WORD_BYTES * (FERRY_REQUEST_WORDS - 1) };

// A request for one that ferry_open_service has opened has its number as `message`. The payload's
// words follow without their top bits, which are in the last.
enum ferry_service { FERRY_PRINT_OUT, FERRY_PRINT_ERROR, FERRY_OPENED_SERVICE };

// A message to print is a list of pieces: one of these bytes, and what it says. A conversion is
// given without `%`, length and stars, and ends in a zero byte, as strings do.
enum ferry_piece {
  FERRY_PIECE_TEXT,    // a string
  FERRY_PIECE_INTEGER, // a conversion, and 8 bytes
  FERRY_PIECE_DOUBLE,  // likewise
  FERRY_PIECE_STRING,  // a conversion, and a string
};

// A `declare target indirect` function, whose size is 1, or a table of virtual functions.
struct ferry_indirect {
  uint64_t host, size, device;
};

// The host fills this in when it loads an image.
#define FERRY_DEVICE_SYMBOL "__ferry_device"
struct ferry_device_environment {
  uint32_t layout_version;
  int32_t device_num;
  int32_t num_devices;
  int32_t num_procs;
  int32_t max_teams;    // the nteams-var ICV; 0 if it is not set
  int32_t cancellation; // the cancel-var ICV
  double clock_period;  // of the steady counter, in seconds
  struct ferry_mailbox *mailboxes;
  struct ferry_workspace *workspaces;
  struct ferry_heap *heap;
  uint64_t heap_units; // that follow the struct
  struct ferry_proxy proxy;
  const struct ferry_indirect *indirects; // in the order of their host addresses
  uint64_t indirect_count;
};

// These survive link-time optimisation only if some kernel can reach the heap or the queue, so that
// other programs pay for neither.
#define FERRY_HEAP_USER_SYMBOL "__ferry_heap_in_use"
#define FERRY_PROXY_USER_SYMBOL "__ferry_proxy_in_use"

// See utils/config/simulator_mark.c.
#define FERRY_SIMULATOR_SYMBOL "__ferry_built_for_simulator"

#endif
