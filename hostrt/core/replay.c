#include "replay.h"
#include "device.h"

enum {
  // A recording costs what some 16 replays save, and a process's first one ten times that.
  LAUNCHES_BEFORE_RECORDING = 32,
  // The driver replays for one thread at a time, but overlaps plain launches. A chain has one
  // launching thread, however many others hold a queue to land its regions.
  MOST_QUEUES_IN_USE = 2,
};

// A recording that cannot be made is not tried again: the plain launch does the same.
struct status launch_or_replay(struct queue *queue, struct replays *replays, backend_kernel *kernel,
                               struct grid grid, void **arguments, size_t count) {
  const struct backend *backend = queue->device->backend;
  backend_context *context = queue->device->context;
  if (replays && backend->record &&
      (queue->is_chain || __builtin_popcount(queue->device->queues.taken) <= MOST_QUEUES_IN_USE)) {
    backend_recording **recording = &replays->recordings[queue->index];
    uint8_t *launches = &replays->launches[queue->index];
    if (*launches == LAUNCHES_BEFORE_RECORDING)
      *recording = backend->record(context, kernel, grid, arguments, count);
    *launches += *launches <= LAUNCHES_BEFORE_RECORDING;
    if (*recording)
      return backend->replay(context, queue->stream, *recording, grid, arguments, count);
  }
  return backend->launch(context, queue->stream, kernel, grid, arguments, count);
}

void replays_free(struct device *device, struct replays *replays) {
  for (size_t i = 0; replays && i < FERRY_QUEUES; i++)
    if (replays->recordings[i])
      device->backend->forget(device->context, replays->recordings[i]);
  free(replays);
}
