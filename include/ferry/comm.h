// Communication from inside a kernel: puts, signals and counters between the ranks of an MPI
// communicator. Link with -lferry-comm and MPI. docs/communication.md has the details.
#ifndef FERRY_COMM_H
#define FERRY_COMM_H

#include <ferry.h>
#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  FERRY_SIGNALS = 4096, // of each rank, which start at 0 and never go down
  FERRY_COUNTERS = 4096,
  FERRY_WINDOWS = 1024, // at one time
  FERRY_NONE = -1       // in place of a signal or a counter
};

// A kernel takes these two by copy, as in map(to: comm, window).
struct ferry_comm {
  int rank, size;
  // The rest is private.
  int service;
  const uint64_t *signals, *counters;
  struct ferry_comm_state *state;
};

// Memory that puts read and write. It has the same size on every rank.
struct ferry_window {
  void *base; // for kernels
  size_t bytes;
  // The rest is private.
  int service;
  uint32_t number;
};

// --- For the host. All ranks call these in the same order, and get the same status. ---

// MPI must have been initialised with MPI_THREAD_MULTIPLE.
enum ferry_status ferry_comm_create(struct ferry_comm *comm, MPI_Comm ranks, int device);
// Also frees its windows. MPI_Finalize does this for any that are left.
enum ferry_status ferry_comm_destroy(struct ferry_comm *comm);

// Waits until the puts and signals of all ranks' finished kernels have landed.
enum ferry_status ferry_comm_fence(const struct ferry_comm *comm);

// A window of zeros in pinned memory, which the host can use too. It is the quicker kind for puts.
enum ferry_status ferry_window_allocate(struct ferry_window *window, const struct ferry_comm *comm,
                                        size_t bytes);
// A window on a device array. FERRY_UNSUPPORTED on an AMD GPU.
enum ferry_status ferry_window_create(struct ferry_window *window, const struct ferry_comm *comm,
                                      void *array, size_t bytes);
// After a fence.
enum ferry_status ferry_window_free(struct ferry_window *window, const struct ferry_comm *comm);

// --- For any thread of a kernel. What one rank sends to another lands in order. ---

// Copies from this rank's `from` to the peer's `to`. The peer's `signal` goes up by 1 once the data
// has landed, and this rank's `counter` once the source may be changed.
enum ferry_status ferry_put(const struct ferry_comm *comm, int peer, const struct ferry_window *to,
                            size_t to_offset, const struct ferry_window *from, size_t from_offset,
                            size_t bytes, int signal, int counter);

// Likewise for up to 8 bytes, which are read at once and may be anywhere.
enum ferry_status ferry_put_inline(const struct ferry_comm *comm, int peer,
                                   const struct ferry_window *to, size_t to_offset,
                                   const void *value, size_t bytes, int signal);

// Adds to the peer's signal.
enum ferry_status ferry_signal(const struct ferry_comm *comm, int peer, int signal, uint64_t add);

// These wait until this rank's has reached `least`. `value` gets what it is then, unless it is
// NULL, so a `least` of 0 only reads it.
enum ferry_status ferry_wait_signal(const struct ferry_comm *comm, int signal, uint64_t least,
                                    uint64_t *value);
enum ferry_status ferry_wait_counter(const struct ferry_comm *comm, int counter, uint64_t least,
                                     uint64_t *value);

// Waits until the sources of all earlier puts may be changed.
enum ferry_status ferry_flush(const struct ferry_comm *comm);

#ifdef __cplusplus
}
#endif

#endif
