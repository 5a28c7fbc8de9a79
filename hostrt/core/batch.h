// The copies of one construct in one direction, made in as few transfers as their device addresses
// allow. A transfer costs as much as moving 100 KiB, and a deep copy has thousands of small parts.
#ifndef FERRY_BATCH_H
#define FERRY_BATCH_H

#include "queue.h"

struct segment {
  char *device;
  char *host; // or a pointer's value
  size_t size;
  // One transfer stays within one of these. NULL if the segment travels by itself or in the pack.
  const void *allocation;
  // How many bytes before `device` a transfer may cover although no segment asks for them. An
  // upload leaves anything there.
  uint32_t slack;
  uint32_t sequence; // the batch's own
};

typedef VECTOR(struct segment) segment_list;

// A wider row is worth a transfer of its own.
enum { WIDEST_ROW = 64 << 10 };

// Rows, none wider than that.
struct section {
  char *device, *host;
  size_t width, rows, device_pitch, host_pitch;
};

// Enqueues their copy, through the staging buffer.
void send_section(struct queue *queue, enum direction direction, struct section section);

struct kept_pointer {
  void *host, *value;
};

// All zeros is an empty batch.
struct batch {
  segment_list data;
  VECTOR(struct section) sections;
  segment_list pointers;            // of an upload
  VECTOR(struct kept_pointer) kept; // of a download
};

// Segments of one allocation that overlap on the device must overlap in the same way on the host.
// The segment may continue the one whose index is `guess`, which can be any number. Returns its
// own.
static inline uint32_t batch_add(struct batch *batch, struct segment segment, uint32_t guess) {
  if (guess < batch->data.count) {
    struct segment *earlier = &batch->data.at[guess];
    if (earlier->device + earlier->size == segment.device &&
        earlier->host + earlier->size == segment.host &&
        earlier->allocation == segment.allocation) {
      earlier->size += segment.size;
      return guess;
    }
  }
  PUSH(batch->data, segment);
  return batch->data.count - 1;
}

// In an upload, a value that outranks the data, and any earlier value, at its device address.
static inline void batch_set_pointer(struct batch *batch, struct segment pointer) {
  pointer.sequence = batch->pointers.count;
  PUSH(batch->pointers, pointer);
}

// In a download, a pointer on the host that is to end up with the value that it has now.
void batch_keep_pointer(struct batch *batch, void *host);

// Whether any of its segments has an allocation.
bool batch_has_transfers(const struct batch *batch);
// Enqueues the copies, and empties the batch.
void batch_run(struct batch *batch, struct queue *queue, enum direction direction);
void batch_destroy(struct batch *batch);

#endif
