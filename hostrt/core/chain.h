// A chain is a queue that several `nowait` regions share. Each is launched ahead of its task, while
// those that it depends on are still running, and the stream keeps them in order.
#ifndef FERRY_CHAIN_H
#define FERRY_CHAIN_H

#include "construct.h"
#include "stopwatch.h"

struct flight {
  struct construct construct;
  struct activity activity;
  uint32_t serial;
  struct flight_link previous;
  struct started_lap lap;
};

// Launches the region on `*chain`, which is NULL for a new one. False, with nothing done, if the
// region has data to move, could wait for anything, or is for another device.
bool chain_launch(struct queue **chain, struct flight *flight, struct device *device,
                  const void *region, const struct kernel_arguments *arguments);

// If the queue is a chain whose stream has failed, its oldest region that has not ended.
const struct flight *chain_stuck_at(struct queue *queue);

// Waits for the kernel and ends its construct. Any thread may, also while another launches.
void chain_land(struct flight *flight);

#endif
