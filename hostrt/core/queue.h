// A queue is what one construct needs to itself while it runs: a stream, the memory to stage its
// copies, and a mailbox and workspace for its kernel. Every failure here is fatal.
#ifndef FERRY_QUEUE_H
#define FERRY_QUEUE_H

#include "backend/backend.h"
#include "support/util.h"

#include <ferry/layout.h>
#include <semaphore.h>

struct device;
struct replays;

// A part of the pack, as offsets. All zeros is empty.
struct span {
  uint32_t begin, end;
};

// A write to the program's memory that is due once the stream is idle.
struct delivery {
  void *to;
  const void *from;
  size_t size, rows, pitch; // of `to`; the rows of `from` lie side by side
};

enum progress {
  QUEUE_IDLE,
  QUEUE_WORKING,
  QUEUE_SIGNALLING, // the last operation will raise the mailbox's `done`
  QUEUE_ANSWERING,  // it is a kernel, which has ended when its answers are in
};

// A region in a chain. It may be gone once its serial has been signalled.
struct flight_link {
  const struct flight *flight;
  uint32_t serial;
};

struct queue {
  _Alignas(64) struct device *device;
  uint32_t index;
  backend_stream *stream;
  enum progress progress;
  _Atomic bool has_kernel;
  bool is_chain;       // each of its kernels is waited for by itself
  uint32_t serial;     // of its last signal
  uint32_t answers;    // that the kernel owes
  struct proxy *proxy; // that has been told of the kernel

  struct flight_link last_flight; // if it is a chain

  struct ferry_mailbox *mailbox;
  struct ferry_workspace *workspace; // a device address
  struct span packed, inbox, outbox;

  char *staging;
  size_t staged[2]; // for each direction
  VECTOR(struct delivery) deliveries;

  struct ferry_reduction_space reduction;
  size_t reduction_slot_bytes, reduction_arrival_bytes;
};

struct queue_set {
  struct queue queues[FERRY_QUEUES];
  struct ferry_mailbox *mailboxes;
  struct ferry_workspace *workspaces;
  sem_t free;
  _Atomic uint32_t taken; // a bit for each queue
};

void queues_init(struct device *device);
struct queue *queue_acquire(struct device *device);
// Finishes the queue's work first.
void queue_release(struct queue *queue);
// From now on the calling thread gets this one, which has been acquired for it, without waiting.
void queue_keep(struct queue *queue);

// Waits until all that was enqueued has happened.
void queue_finish(struct queue *queue);

// Has the device signal once all that was enqueued has happened. Returns what to pass to
// queue_await, which any thread may call while the queue's owner goes on.
uint32_t queue_signal(struct queue *queue);
void queue_await(struct queue *queue, uint32_t serial);
bool queue_has_signalled(const struct queue *queue, uint32_t serial);

// The host memory must stay as it is until the queue is finished.
void queue_upload(struct queue *queue, void *device, const void *host, size_t size);
void queue_download(struct queue *queue, void *host, const void *device, size_t size);
void queue_copy_across(struct queue *queue, void *to_device, const void *from_device, size_t size);
void queue_copy_rows(struct queue *queue, enum direction direction, void *to, const void *from,
                     size_t width, struct axis rows);
void queue_fill(struct queue *queue, void *device, uint8_t byte, size_t size);

// These take their value at once, and are ordered after the copies before them.
void queue_set_device_pointer(struct queue *queue, void *device, void *value);
void queue_set_host_pointer(struct queue *queue, void *host, void *value);

// The pack is device memory for what lives only as long as one kernel. Uploads to it travel in one
// copy just before the launch, and the parts named by queue_expect come back with the kernel's end.
// NULL if it has no room.
void *queue_pack(struct queue *queue, size_t size, size_t alignment, bool comes_back);
void queue_expect(struct queue *queue, const void *device, size_t size);

// Makes room for a league reduction. False if the workspace itself has enough.
bool queue_reserve_reduction(struct queue *queue, uint32_t teams, size_t slot_bytes);

// `arguments[0]` is for `launch`, which is completed here. `launch.signals` says whether the kernel
// is able to. Its `answers` go to the first of the mailbox's `results`.
void queue_launch(struct queue *queue, backend_kernel *kernel, struct replays *replays,
                  struct grid grid, union ferry_launch launch, void **arguments, size_t count,
                  uint32_t answers);

// What the next launch's `serial` becomes if it signals.
uint32_t queue_next_serial(const struct queue *queue);
// Sees to it that the next launch gets another. The queue must be finished.
void queue_use_up_serial(struct queue *queue, uint32_t serial);

// Between queue.c and transfer.c.
void queue_check(struct queue *queue, struct status status);
void queue_wait(struct queue *queue);
// Lets the stream's signals come. A loop that waits for one calls this.
void queue_advance(struct queue *queue, backend_stream *stream);
void queue_move_pack(struct queue *queue, enum direction direction, struct span span);

#endif
