// Launching a kernel from a recording, where the back end can and that is quicker.
#ifndef FERRY_REPLAY_H
#define FERRY_REPLAY_H

#include "queue.h"

// One kernel's. A recording runs once at a time, so each queue has its own. All zeros is none yet.
struct replays {
  backend_recording *recordings[FERRY_QUEUES];
  uint8_t launches[FERRY_QUEUES]; // before the recording was made
};

// `replays` may be NULL, for a kernel that runs once.
struct status launch_or_replay(struct queue *queue, struct replays *replays, backend_kernel *kernel,
                               struct grid grid, void **arguments, size_t count);

// This comes before the kernel is unloaded. NULL will do.
void replays_free(struct device *device, struct replays *replays);

#endif
