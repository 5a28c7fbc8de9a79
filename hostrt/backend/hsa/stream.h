// HSA has no streams. It has queues of packets, for kernels and barriers, and copy engines that
// take no notice of those queues. Each piece of work lowers a signal from 1 to 0 when it ends.
//
// A stream is a ring of such operations, each of which waits for the signal of the one before.
// The thread that uses the stream adds them. Any thread may retire them, in order, once their
// signals are down, and it is then that the core's flags are written. An operation's slot is free
// once the next one has retired too, which until then may still read the signal.
//
// A flag that the GPU wrote would be no sooner: it would take a copy, which holds up its engine for
// all streams while it waits for a kernel.
#ifndef FERRY_HSA_STREAM_H
#define FERRY_HSA_STREAM_H

#include "gpu.h"

// More let the host run further ahead, but a process has only 4096 signals that can wake it.
enum { STREAM_SLOTS = 32 };

struct operation {
  hsa_signal done;
  bool is_packet;
  uint32_t *flag; // to be given `value` when it retires
  uint32_t value;
};

struct backend_stream {
  struct operation operations[STREAM_SLOTS];
  _Atomic uint64_t added, retired;
  pthread_mutex_t retiring; // also guards the operations' flags
  _Atomic bool has_failed;

  struct hardware_queue *queue; // NULL until it launches
  struct hardware_queue lent;   // if a foreign library may add packets of its own
  char *kernel_arguments;       // a part for each slot
  size_t argument_bytes;        // of a part
};

// The signals for the next operation.
struct turn {
  size_t slot;
  hsa_signal done;
  hsa_signal after; // 0 if it need not wait
  bool is_after_packet;
};

// Between these two, the caller starts the work. The second takes the outcome of that, and returns
// it. If it is a failure, the stream is as it was.
struct status stream_begin(backend_context *, backend_stream *, bool is_packet, struct turn *turn);
struct status stream_end(backend_context *, backend_stream *, struct status started);

// Waits for all its operations.
struct status stream_drain(backend_context *, backend_stream *);

struct status stream_create(backend_context *, backend_stream **stream);
void stream_destroy(backend_context *, backend_stream *);
struct status stream_signal(backend_context *, backend_stream *, uint32_t *flag, uint32_t value);
void stream_advance(backend_context *, backend_stream *);
struct status stream_poll(backend_context *, backend_stream *);

#endif
