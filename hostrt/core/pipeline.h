// Large copies between pageable memory and a device. The data passes through a ring of pinned
// memory, so that several threads can work on some chunks while others are on the bus.
#ifndef FERRY_PIPELINE_H
#define FERRY_PIPELINE_H

#include "crew.h"
#include "queue.h"

// What a device's copies share.
struct pipelines {
  struct crew crew;
  backend_stream *second_streams[FERRY_QUEUES]; // each is for the holder of its queue
  _Atomic uint64_t burst_bytes, last_copy_ns;

  pthread_mutex_t lock;
  uint64_t bytes_copied;
  VECTOR(char *) spare_buffers; // pinned
  size_t buffer_count;          // spare or lent
};

void pipelines_init(struct pipelines *pipelines);

// The host's side of a copy.
struct host_side {
  char *bytes; // NULL if it is not in one piece
  // Otherwise, fills or empties the pinned memory that stands for a part. Any thread may call it.
  void (*move)(const void *state, size_t offset, char *staged, size_t size);
  const void *state;
};

// The host's side is done with on return. An upload may still be in the queue, or the queue may
// have been finished.
void pipeline_copy(struct queue *queue, enum direction direction, char *device, size_t size,
                   struct host_side host);

#endif
