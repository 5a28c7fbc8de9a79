// Times kernels on their device, and tells observers of it later, many at a time.
#ifndef FERRY_STOPWATCH_H
#define FERRY_STOPWATCH_H

#include "event.h"

// From now on each launch is followed by a `kernel_timed`.
void stopwatch_enable(void);

// Tells of all the device's kernels that have ended. Not for use within `kernel_timed`.
void stopwatch_collect(struct device *device);

// --- For the core ---

struct started_lap {
  struct ring *ring; // NULL if the kernel is not timed
  uint32_t serial;   // that its launch must have
  uint64_t operation;
};

// Just before the launch.
struct started_lap stopwatch_start(struct queue *queue, const struct operation *operation,
                                   const struct kernel_launch *launch);
// Once the kernel has ended, on any thread.
void stopwatch_stop(struct started_lap started);

#endif
