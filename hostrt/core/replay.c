#include "replay.h"
#include "device.h"

enum {
  // A recording costs what some 16 replays save, and a process's first one ten times that.
  LAUNCHES_BEFORE_RECORDING = 32,
  // The driver replays for one thread at a time, but overlaps plain launches. A chain has one
  // launching thread, however many others hold a queue to land its regions.
  MOST_QUEUES_IN_USE = 2,
};

// NULL if this launch is to be a plain one. A recording that cannot be made is not tried again.
static backend_recording *recording_for(struct queue *queue, struct replays *replays,
                                        backend_kernel *kernel, struct grid grid, void **arguments,
                                        size_t count) {
  struct device *device = queue->device;
  if (!replays || !device->backend->record ||
      (!queue->is_chain && __builtin_popcount(device->queues.taken) > MOST_QUEUES_IN_USE))
    return NULL;
  uint8_t *launches = &replays->launches[queue->index];
  if (*launches == LAUNCHES_BEFORE_RECORDING)
    replays->recordings[queue->index] =
        device->backend->record(device->context, kernel, grid, arguments, count);
  *launches += *launches <= LAUNCHES_BEFORE_RECORDING;
  return replays->recordings[queue->index];
}

// A replay may need memory on the device that a plain launch does not.
struct status launch_or_replay(struct queue *queue, struct replays *replays, backend_kernel *kernel,
                               struct grid grid, void **arguments, size_t count) {
  const struct backend *backend = queue->device->backend;
  backend_context *context = queue->device->context;
  backend_recording *recording = recording_for(queue, replays, kernel, grid, arguments, count);
  if (recording) {
    struct status status =
        backend->replay(context, queue->stream, recording, grid, arguments, count);
    if (status.code != STATUS_NO_MEMORY)
      return status;
    backend->forget(context, recording);
    replays->recordings[queue->index] = NULL;
  }
  return backend->launch(context, queue->stream, kernel, grid, arguments, count);
}

void replays_free(struct device *device, struct replays *replays) {
  for (size_t i = 0; replays && i < FERRY_QUEUES; i++)
    if (replays->recordings[i])
      device->backend->forget(device->context, replays->recordings[i]);
  free(replays);
}
