// Taking turns on the queues, launching on them, and waiting for them.
#include "queue.h"
#include "device.h"
#include "fault.h"
#include "proxy.h"
#include "replay.h"
#include "report.h"

#include <sched.h>
#include <string.h>

// A wait spins, because a sleeping thread wakes 50 us late or more. It asks the driver, which takes
// over a microsecond, only now and then: a kernel that faults never raises its flag. Once a wait is
// long enough for that delay not to matter, it sleeps for a small part of the time so far.
enum {
  POLL_INTERVAL_NS = 100 * 1000,
  SLEEP_AFTER_NS = 4 * 1000 * 1000,
  SLEEP_FRACTION = 64,
  LONGEST_SLEEP_NS = 2 * 1000 * 1000,
};

// Beyond these, the last team is slower at bringing results back than a copy after the kernel: one
// warp does the copying, and every team pays for a fence and an atomic.
enum { MOST_OUTBOX_BYTES = 4 * KIB, MOST_SIGNALLING_TEAMS_PER_PROCESSOR = 128 };

_Static_assert(FERRY_QUEUES == 32, "one bit of `taken` for each queue");

void queues_init(struct device *device) {
  struct queue_set *set = &device->queues;
  const struct backend *backend = device->backend;
  require(backend->allocate(device->context, MEMORY_PINNED, FERRY_QUEUES * sizeof *set->mailboxes,
                            (void **)&set->mailboxes),
          "allocate pinned host memory");
  require(backend->allocate(device->context, MEMORY_DEVICE, FERRY_QUEUES * sizeof *set->workspaces,
                            (void **)&set->workspaces),
          "allocate the runtime's device memory");
  set->mailboxes->fault = FERRY_FAULT_NONE;
  sem_init(&set->free, false, FERRY_QUEUES);
  for (uint32_t i = 0; i < FERRY_QUEUES; i++)
    set->queues[i] =
        (struct queue){device, i, .mailbox = &set->mailboxes[i], .workspace = &set->workspaces[i]};
}

// That queue is still in this core's cache.
static _Thread_local uint32_t last_taken;

static _Thread_local struct queue *kept;

void queue_keep(struct queue *queue) { kept = queue; }

struct queue *queue_acquire(struct device *device) {
  if (kept && kept->device == device)
    return kept;
  struct queue_set *set = &device->queues;
  while (sem_wait(&set->free) != 0)
    ;
  uint32_t taken = set->taken, index;
  do
    index = taken >> last_taken & 1 ? __builtin_ctz(~taken) : last_taken;
  while (!atomic_compare_exchange_weak(&set->taken, &taken, taken | 1u << index));
  struct queue *queue = &set->queues[last_taken = index];

  if (!queue->stream) {
    queue->mailbox->done = 0;
    require(device->backend->create_stream(device->context, &queue->stream), "create a stream");
    queue_fill(queue, queue->workspace, 0, offsetof(struct ferry_workspace, near_slots));
  }
  return queue;
}

void queue_release(struct queue *queue) {
  queue_finish(queue);
  if (queue == kept)
    return;
  queue->is_chain = false;
  queue->last_flight.flight = NULL;
  queue->packed = queue->outbox = (struct span){0};
  struct queue_set *set = &queue->device->queues;
  set->taken &= ~(1u << queue->index);
  sem_post(&set->free);
}

void queue_check(struct queue *queue, struct status status) {
  if (status.code != STATUS_OK && status.code != STATUS_BUSY)
    report_fault(queue, status, false);
}

void queue_advance(struct queue *queue, backend_stream *stream) {
  if (queue->device->backend->advance)
    queue->device->backend->advance(queue->device->context, stream);
}

static bool is_idle(struct queue *queue) {
  struct status status = queue->device->backend->poll(queue->device->context, queue->stream);
  if (status.code != STATUS_OK && status.code != STATUS_BUSY)
    report_fault(queue, status, true);
  return status.code == STATUS_OK;
}

bool queue_has_signalled(const struct queue *queue, uint32_t serial) {
  uint32_t done = __atomic_load_n(&queue->mailbox->done, __ATOMIC_ACQUIRE);
  return !((done - serial) >> (FERRY_SERIAL_BITS - 1) & 1);
}

static bool has_answered(const struct queue *queue) {
  for (uint32_t i = 0; i < 2 * queue->answers; i++)
    if (!__atomic_load_n(&queue->mailbox->answers[i / 2][i % 2], __ATOMIC_ACQUIRE))
      return false;
  return true;
}

static void take_answers(struct queue *queue) {
  for (uint32_t i = 0; i < queue->answers; i++) {
    const uint64_t *halves = queue->mailbox->answers[i];
    uint64_t value = halves[1] >> 1 << 32 | halves[0] >> 1;
    memcpy(queue->mailbox->results[i], &value, sizeof value);
  }
  queue->answers = 0;
}

static void await(struct queue *queue, enum progress progress, uint32_t serial) {
  uint64_t start = now_ns();
  uint64_t next_poll = POLL_INTERVAL_NS;
  while (
      !(progress == QUEUE_ANSWERING ? has_answered(queue) : queue_has_signalled(queue, serial))) {
    queue_advance(queue, queue->stream);
    uint64_t waited = now_ns() - start;
    if (waited < next_poll)
      continue;
    if (is_idle(queue))
      return;
    if (waited < SLEEP_AFTER_NS) {
      sched_yield();
      next_poll = waited + POLL_INTERVAL_NS;
    } else {
      nanosleep(&(struct timespec){0, (long)MIN(waited / SLEEP_FRACTION, LONGEST_SLEEP_NS)}, NULL);
    }
  }
}

uint32_t queue_signal(struct queue *queue) {
  if (queue->progress == QUEUE_WORKING) {
    struct device *device = queue->device;
    queue_check(queue, device->backend->signal(device->context, queue->stream,
                                               &queue->mailbox->done, ++queue->serial));
    queue->progress = QUEUE_SIGNALLING;
  }
  return queue->serial;
}

void queue_await(struct queue *queue, uint32_t serial) { await(queue, QUEUE_SIGNALLING, serial); }

void queue_wait(struct queue *queue) {
  uint32_t serial = queue_signal(queue);
  if (queue->progress != QUEUE_IDLE)
    await(queue, queue->progress, serial);
  take_answers(queue);
  queue->progress = QUEUE_IDLE;
  queue->has_kernel = false;
  if (queue->proxy)
    proxy_kernel_ended(queue->proxy);
  queue->proxy = NULL;
}

static bool grow(struct queue *queue, void **memory, size_t *size, size_t needed) {
  if (needed <= *size)
    return false;
  struct device *device = queue->device;
  queue_wait(queue);
  if (*memory)
    pool_free(&device->pool, *memory);
  *memory = device_allocate(device, needed, "a league reduction");
  *size = needed;
  return true;
}

bool queue_reserve_reduction(struct queue *queue, uint32_t teams, size_t slot_bytes) {
  // The rounds' groups form a geometric series, each term of which is rounded up.
  size_t groups = teams / (FERRY_REDUCTION_FAN_IN - 1) + 8;
  if (groups <= FERRY_NEAR_GROUPS && (teams + groups) * slot_bytes <= FERRY_NEAR_SLOT_BYTES)
    return false;
  struct ferry_reduction_space *space = &queue->reduction;
  bool moved =
      grow(queue, &space->slots, &queue->reduction_slot_bytes, (teams + groups) * slot_bytes);
  if (grow(queue, (void **)&space->arrivals, &queue->reduction_arrival_bytes,
           groups * sizeof *space->arrivals)) {
    queue_fill(queue, space->arrivals, 0, queue->reduction_arrival_bytes);
    moved = true;
  }
  if (moved)
    queue_upload(queue, &queue->workspace->far, space, sizeof *space);
  return true;
}

uint32_t queue_next_serial(const struct queue *queue) {
  return queue->serial + !queue->device->backend->advance;
}

void queue_use_up_serial(struct queue *queue, uint32_t serial) {
  if (queue_next_serial(queue) == serial)
    queue->mailbox->done = ++queue->serial;
}

// A kernel raises the flag itself where that is sooner than the stream would: when it is one team,
// or has results to bring along. In a chain, that saves the host a call. Where its word is not to
// be taken for its end, it may still bring results, and repeats the stream's last signal.
void queue_launch(struct queue *queue, backend_kernel *kernel, struct replays *replays,
                  struct grid grid, union ferry_launch launch, void **arguments, size_t count,
                  uint32_t answers) {
  struct device *device = queue->device;
  struct span outbox = queue->outbox;
  launch.queue = queue->index;
  launch.answers = answers != 0;
  queue->answers = answers;
  memset(queue->mailbox->answers, 0, answers * sizeof *queue->mailbox->answers);
  bool tells_end = !device->backend->advance;
  bool needs_no_flag = tells_end && answers && !outbox.end;
  launch.signals =
      launch.signals && !needs_no_flag && (tells_end || outbox.end) &&
      outbox.end - outbox.begin <= MOST_OUTBOX_BYTES &&
      grid.teams <= (outbox.end ? MOST_SIGNALLING_TEAMS_PER_PROCESSOR * device->info.processors
                     : queue->is_chain ? device->info.processors
                                       : 1);
  if (launch.signals) {
    launch.outbox_first = outbox.begin / FERRY_PACK_UNIT;
    launch.outbox_count = divide_up(outbox.end, FERRY_PACK_UNIT) - launch.outbox_first;
    launch.serial = queue->serial += tells_end;
  }
  arguments[0] = launch.argument;

  queue_move_pack(queue, HOST_TO_DEVICE, queue->inbox);
  queue->inbox = (struct span){0};
  queue->has_kernel = true;
  if (!queue->proxy && (queue->proxy = device->proxy))
    proxy_kernel_starts(queue->proxy);
  queue_check(queue, launch_or_replay(queue, replays, kernel, grid, arguments, count));
  queue->progress = needs_no_flag                 ? QUEUE_ANSWERING
                    : launch.signals && tells_end ? QUEUE_SIGNALLING
                                                  : QUEUE_WORKING;
  if (!launch.signals)
    queue_move_pack(queue, DEVICE_TO_HOST, outbox);
}
