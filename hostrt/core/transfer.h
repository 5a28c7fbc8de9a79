// What transfer.c shares with the other ways of moving data: batch.c and pipeline.c.
#ifndef FERRY_TRANSFER_H
#define FERRY_TRANSFER_H

#include "queue.h"

// The pinned memory of each queue, and the most that one transfer of pageable memory moves. More
// takes longer to pin, and less leaves the bus idle for more of the time.
#define STAGING_BYTES (2 * MIB)

// The words after the staging buffer, for a pipeline's flags.
enum { STAGING_FLAGS = 16 };

// Up to here, a second call to the driver costs more than overlapping the two halves saves.
#define LARGEST_UNDIVIDED (128 * KIB)

// Room in the staging buffer, until the queue is next finished. That may happen here.
char *queue_stage(struct queue *queue, enum direction direction, size_t size);

// The back end's copy, with no staging.
void queue_copy(struct queue *queue, enum direction direction, void *to, const void *from,
                size_t size);

#endif
