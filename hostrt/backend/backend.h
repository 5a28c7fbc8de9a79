// All that the core asks of a kind of device. A back end knows no OpenMP.
//
// Any thread may call any operation. One thread at a time uses a stream, whose operations run in
// order. They may still be running on return, and may fail in a later call. After a kernel's fault,
// `poll` fails with all that the back end knows of it, such as the address, in the status's text.
#ifndef FERRY_BACKEND_H
#define FERRY_BACKEND_H

#include "core/image.h"
#include "core/settings.h"
#include "support/status.h"

#include <stdint.h>

// Each back end has its own meaning for these handles.
typedef struct backend_context backend_context;
typedef struct backend_module backend_module;
typedef struct backend_kernel backend_kernel;
typedef struct backend_stream backend_stream;
typedef struct backend_recording backend_recording;

struct device_info {
  char name[128];
  char uid[48];
  char target[32]; // what to give --offload-arch
  unsigned sm;
  uint32_t processors;
  uint32_t max_threads; // of a team
  uint32_t max_teams;
  uint64_t clock_hz; // of the counter that device code reads, and that kernels are timed by
  uint64_t memory_bytes;
  uint64_t shared_bytes; // of a team
  bool reaches_pageable_memory;
  // The checker watches it, and needs each list item in an allocation of its own and of its size.
  bool is_checked;
  bool maps_in_place; // its memory is the host's, so a map needs neither storage nor a copy
};

struct kernel_info {
  backend_kernel *handle;
  uint32_t max_threads; // given its registers and its own bound
  uint32_t warp_size;
  uint32_t registers; // of a thread (vector registers on an AMD GPU); 0 if unknown
};

enum memory_kind {
  MEMORY_DEVICE,
  MEMORY_PINNED,  // host memory that the device reaches at the same address
  MEMORY_MANAGED, // moves to whichever side uses it
};

// The last is within a device, or to another of the same back end.
enum direction { HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE };

// How often a copy repeats, and how many bytes apart.
struct axis {
  size_t count, to_pitch, from_pitch;
};

struct grid {
  uint32_t teams, threads; // in all
  uint32_t team_shape[3], thread_shape[3];
  uint32_t shared_bytes; // for each team, beyond the kernel's own variables
};

static inline struct grid linear_grid(uint32_t teams, uint32_t threads) {
  return (struct grid){teams, threads, {teams, 1, 1}, {threads, 1, 1}, 0};
}

// Every allocation is aligned to this.
enum { BACKEND_ALIGNMENT = 256 };

struct backend {
  const char *vendor; // whose libraries can use its contexts and streams; NULL if nobody's

  // Fails, saying why, if there is no device.
  struct status (*discover)(const struct settings *settings, int *count);
  struct status (*describe)(int index, struct device_info *info);
  bool (*accepts)(const struct device_info *info, const struct image *image);
  // Whether the vendor's libraries would use it on this thread. NULL if they keep no such choice.
  bool (*is_current)(int index);
  struct status (*open)(int index, backend_context **context);

  struct status (*allocate)(backend_context *, enum memory_kind, size_t size, void **memory);
  void (*release)(backend_context *, enum memory_kind, void *memory, size_t size);
  // Whether the range is pinned or managed memory, whoever allocated it.
  bool (*reaches)(backend_context *, const void *host, size_t size);
  // Whether it is this device's own memory that is not the pool's: a variable, or another's block.
  bool (*holds)(backend_context *, const void *address, size_t size);

  // Turns an accepted IMAGE_NVPTX_BITCODE into a native image, whose bytes the caller frees. NULL
  // if the back end loads bitcode itself.
  struct status (*compile)(backend_context *, struct bytes bitcode, struct bytes *native);
  struct status (*load)(backend_context *, const struct image *, backend_module **module);
  void (*unload)(backend_context *, backend_module *);
  struct status (*find_variable)(backend_context *, backend_module *, const char *name,
                                 void **address, size_t *size);
  struct status (*find_kernel)(backend_context *, backend_module *, const char *name,
                               struct kernel_info *info);
  // How many teams of this many threads one processor holds at once.
  struct status (*occupancy)(backend_context *, backend_kernel *, uint32_t threads,
                             uint32_t *teams);

  struct status (*create_stream)(backend_context *, backend_stream **stream);
  void (*destroy_stream)(backend_context *, backend_stream *);
  // Sets a new stream aside for the vendor's libraries, and gives their handles for the device and
  // for it. NULL if those are the device's index and the stream itself.
  struct status (*lend)(backend_context *, backend_stream *, void **device, void **queue);
  // The host's side of these two is pinned or managed memory.
  struct status (*copy)(backend_context *, backend_stream *, enum direction, void *to,
                        const void *from, size_t size);
  struct status (*copy_rows)(backend_context *, backend_stream *, enum direction, void *to,
                             const void *from, size_t width, struct axis rows);
  struct status (*fill)(backend_context *, backend_stream *, void *to, uint8_t byte, size_t size);
  // Every argument of a kernel is 64 bits wide.
  struct status (*launch)(backend_context *, backend_stream *, backend_kernel *, struct grid,
                          void **arguments, size_t count);
  // NULL unless a kernel starts sooner from a recording. The first launches nothing, and may
  // decline with NULL. The second is a launch with any grid and arguments, always on the same
  // stream.
  backend_recording *(*record)(backend_context *, backend_kernel *, struct grid, void **arguments,
                               size_t count);
  struct status (*replay)(backend_context *, backend_stream *, backend_recording *, struct grid,
                          void **arguments, size_t count);
  void (*forget)(backend_context *, backend_recording *);
  // Writes to a word of pinned memory.
  struct status (*signal)(backend_context *, backend_stream *, uint32_t *flag, uint32_t value);
  // NULL if the device writes signals itself. Otherwise this and `poll` write those that are due,
  // for the cost of a few loads, and a kernel's writes are sure to be visible to other streams
  // only once a signal behind it has come. This one does not count as using the stream.
  void (*advance)(backend_context *, backend_stream *);
  // STATUS_BUSY until all operations have finished. This one does not count as using the stream.
  struct status (*poll)(backend_context *, backend_stream *);
  struct status (*synchronize)(backend_context *, backend_stream *);
};

extern const struct backend cuda_backend, hsa_backend;

// The simulator needs libLLVM, so it is a library of its own that defines this symbol.
#define SIM_LIBRARY "libferry-sim.so"
#define SIM_BACKEND_SYMBOL "ferry_sim_backend"
// The same with the checker, which is also an observer of this name.
#define CHECK_LIBRARY "libferry-check.so"
#define CHECK_OBSERVER_SYMBOL "ferry_checker"

// It also has this launch, for a caller that makes amdgcn's dispatch packet and 256 bytes of hidden
// arguments itself. If `packet` is NULL, the simulator makes both.
struct status ferry_sim_dispatch(backend_kernel *kernel, struct grid grid, void **arguments,
                                 const void *packet, const void *hidden_arguments);

#endif
