// Times kernels on their device, and tells observers of it later, many at a time.
#ifndef FERRY_STOPWATCH_H
#define FERRY_STOPWATCH_H

#include "event.h"

// From now on each launch is followed by a `kernel_timed`.
void stopwatch_enable(void);

// Tells of all the device's kernels that have ended. Not for use within `kernel_timed`.
void stopwatch_collect(struct device *device);

// --- For the thread that has the queue ---

// Just before the launch. NULL unless kernels are timed.
struct lap *stopwatch_start(struct queue *queue, const struct operation *operation,
                            const struct kernel_launch *launch);
// Once the kernel has ended. The lap of a launch ahead may be stopped by any thread.
void stopwatch_stop(struct lap *lap, const struct operation *operation);

// What the launch's `serial` must be.
uint32_t lap_serial(const struct lap *lap);

#endif
