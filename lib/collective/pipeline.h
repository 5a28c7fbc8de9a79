// Arrays go between ranks in chunks, each of which passes through a few stages. A stage begins when
// the messages that the one before started are complete, and meanwhile other chunks have their
// turn. So the device's copies and kernels overlap with messages, and no message passes 1 GiB.
//
// All ranks run their stages in the same order, and a stage waits only for messages of earlier
// ones. That rules out a deadlock, and lets MPI's order of messages match them without tags.
#ifndef FERRY_COLLECTIVE_PIPELINE_H
#define FERRY_COLLECTIVE_PIPELINE_H

#include "group.h"

struct pipeline {
  struct group *group;
  int device;
  bool is_staged; // the buffers are pinned; else they are the device's, and MPI takes its arrays
  size_t piece_bytes; // a buffer holds one piece for each rank
  size_t buffer_bytes;
  char *buffers;
};

struct chunk {
  const struct pipeline *pipeline;
  size_t index;
  char *out, *in;
  MPI_Request *requests;
  int pending;
};

// For runs that move up to `bytes` for each rank. Close it even if this fails.
enum ferry_status __ferry_pipeline_open(struct pipeline *, struct group *, size_t bytes,
                                        int device);
void __ferry_pipeline_close(struct pipeline *);

typedef void stage(struct chunk *, const void *job);

// At most SLOTS stages, of which the last starts no message, and then NULL.
void __ferry_pipeline_run(const struct pipeline *, size_t chunks, stage *const *stages,
                          const void *job);

static inline void start_send(struct chunk *chunk, const char *data, size_t bytes, int rank) {
  if (bytes)
    MPI_Isend(data, (int)bytes, MPI_BYTE, rank, 0, chunk->pipeline->group->comm,
              &chunk->requests[chunk->pending++]);
}

static inline void start_receive(struct chunk *chunk, char *data, size_t bytes, int rank) {
  if (bytes)
    MPI_Irecv(data, (int)bytes, MPI_BYTE, rank, 0, chunk->pipeline->group->comm,
              &chunk->requests[chunk->pending++]);
}

static inline void copy_between(char *to, int to_device, const char *from, int from_device,
                                size_t bytes) {
  if (bytes && to != from)
    omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device);
}

// What an array of `total` bytes has of the `most` from an offset on.
static inline size_t bytes_from(size_t offset, size_t most, size_t total) {
  return offset < total ? MIN(most, total - offset) : 0;
}

#endif
