// The ways in which a queue moves data: through the pack, through its staging buffer, through
// a pipeline, or directly.
#include "transfer.h"
#include "device.h"
#include "report.h"
#include "support/copying.h"

#include <string.h>

// Larger items would crowd out the others, and gain little from sharing a copy.
enum { LARGEST_PACKED = 8 * KIB };

void queue_copy(struct queue *queue, enum direction direction, void *to, const void *from,
                size_t size) {
  struct device *device = queue->device;
  queue_check(queue,
              device->backend->copy(device->context, queue->stream, direction, to, from, size));
  queue->progress = QUEUE_WORKING;
}

void queue_copy_across(struct queue *queue, void *to_device, const void *from_device, size_t size) {
  queue_copy(queue, DEVICE_TO_DEVICE, to_device, from_device, size);
}

void queue_copy_rows(struct queue *queue, enum direction direction, void *to, const void *from,
                     size_t width, struct axis rows) {
  struct device *device = queue->device;
  queue_check(queue, device->backend->copy_rows(device->context, queue->stream, direction, to, from,
                                                width, rows));
  queue->progress = QUEUE_WORKING;
}

void queue_fill(struct queue *queue, void *device, uint8_t byte, size_t size) {
  const struct backend *backend = queue->device->backend;
  queue_check(queue, backend->fill(queue->device->context, queue->stream, device, byte, size));
  queue->progress = QUEUE_WORKING;
}

void queue_finish(struct queue *queue) {
  queue_wait(queue);
  FOR_EACH (delivery, queue->deliveries)
    copy_strided(delivery->to, delivery->pitch, delivery->from, delivery->size, delivery->size,
                 delivery->rows);
  queue->deliveries.count = 0;
  queue->staged[HOST_TO_DEVICE] = queue->staged[DEVICE_TO_HOST] = 0;
}

// The two directions start from opposite ends. Reading a download leaves its lines in the cache,
// where they would slow down the stores of an upload that go past it.
char *queue_stage(struct queue *queue, enum direction direction, size_t size) {
  struct device *device = queue->device;
  if (!queue->staging)
    require(device->backend->allocate(device->context, MEMORY_PINNED,
                                      STAGING_BYTES + STAGING_FLAGS * sizeof(uint32_t),
                                      (void **)&queue->staging),
            "allocate pinned host memory");
  size_t *staged = queue->staged;
  size = round_up(size, FERRY_PACK_UNIT);
  if (size > STAGING_BYTES - staged[HOST_TO_DEVICE] - staged[DEVICE_TO_HOST])
    queue_finish(queue);
  staged[direction] += size;
  return queue->staging + (direction == HOST_TO_DEVICE ? STAGING_BYTES - staged[direction]
                                                       : staged[direction] - size);
}

// FERRY_PACK_BYTES or more if the address is not in the pack.
static size_t pack_offset(const struct queue *queue, const void *device) {
  return (uintptr_t)device - (uintptr_t)queue->workspace->pack;
}

static void widen(struct span *span, size_t offset, size_t size) {
  *span =
      (struct span){span->end ? MIN(span->begin, offset) : offset, MAX(span->end, offset + size)};
}

// Items that come back grow down from the middle and the others grow up, so that each direction's
// copy is one run with little in it that need not travel.
void *queue_pack(struct queue *queue, size_t size, size_t alignment, bool comes_back) {
  struct span used = queue->packed;
  if (!used.end)
    used.begin = used.end = FERRY_PACK_BYTES / 2;
  if (size > LARGEST_PACKED || alignment > BACKEND_ALIGNMENT || (comes_back && size > used.begin))
    return NULL;
  size_t offset = comes_back ? (used.begin - size) & -alignment : round_up(used.end, alignment);
  if (offset + size > FERRY_PACK_BYTES)
    return NULL;
  widen(&used, offset, size);
  queue->packed = used;
  return queue->workspace->pack + offset;
}

static bool is_result(const struct queue *queue, const void *device) {
  return (uintptr_t)device - (uintptr_t)queue->mailbox->results < sizeof queue->mailbox->results;
}

void queue_expect(struct queue *queue, const void *device, size_t size) {
  if (pack_offset(queue, device) < FERRY_PACK_BYTES)
    widen(&queue->outbox, pack_offset(queue, device), size);
}

void queue_move_pack(struct queue *queue, enum direction direction, struct span span) {
  char *host = queue->mailbox->pack + span.begin;
  char *device = queue->workspace->pack + span.begin;
  if (span.end && direction == HOST_TO_DEVICE)
    queue_copy(queue, direction, device, host, span.end - span.begin);
  else if (span.end)
    queue_copy(queue, direction, host, device, span.end - span.begin);
}

static bool is_pinned(const struct queue *queue, const void *host, size_t size) {
  return queue->device->backend->reaches(queue->device->context, host, size);
}

void queue_upload(struct queue *queue, void *device, const void *host, size_t size) {
  size_t offset = pack_offset(queue, device);
  if (offset < FERRY_PACK_BYTES) {
    memcpy(queue->mailbox->pack + offset, host, size);
    widen(&queue->inbox, offset, size);
  } else if (is_result(queue, device)) {
    memcpy(device, host, size);
  } else if (size <= LARGEST_UNDIVIDED) {
    queue_copy(queue, HOST_TO_DEVICE, device,
               memcpy(queue_stage(queue, HOST_TO_DEVICE, size), host, size), size);
  } else if (is_pinned(queue, host, size)) {
    queue_copy(queue, HOST_TO_DEVICE, device, host, size);
  } else {
    pipeline_copy(queue, HOST_TO_DEVICE, device, size, (struct host_side){.bytes = (char *)host});
  }
}

void queue_download(struct queue *queue, void *host, const void *device, size_t size) {
  size_t offset = pack_offset(queue, device);
  if (offset < FERRY_PACK_BYTES) {
    PUSH(queue->deliveries,
         (struct delivery){host, queue->mailbox->pack + offset, size, .rows = 1});
  } else if (is_result(queue, device)) {
    PUSH(queue->deliveries, (struct delivery){host, device, size, .rows = 1});
  } else if (size <= LARGEST_UNDIVIDED) {
    void *space = queue_stage(queue, DEVICE_TO_HOST, size);
    queue_copy(queue, DEVICE_TO_HOST, space, device, size);
    PUSH(queue->deliveries, (struct delivery){host, space, size, .rows = 1});
  } else if (is_pinned(queue, host, size)) {
    queue_copy(queue, DEVICE_TO_HOST, host, device, size);
  } else {
    pipeline_copy(queue, DEVICE_TO_HOST, (char *)device, size, (struct host_side){.bytes = host});
  }
}

void queue_set_device_pointer(struct queue *queue, void *device, void *value) {
  queue_upload(queue, device, (void *)&value, sizeof value);
}

void queue_set_host_pointer(struct queue *queue, void *host, void *value) {
  void *space =
      memcpy(queue_stage(queue, DEVICE_TO_HOST, sizeof value), (void *)&value, sizeof value);
  PUSH(queue->deliveries, (struct delivery){host, space, sizeof value, .rows = 1});
}
