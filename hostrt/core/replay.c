#include "replay.h"
#include "device.h"

enum {
  // A recording costs what some 16 replays save, and a process's first one ten times that.
  LAUNCHES_BEFORE_RECORDING = 32,
  // The driver replays for one thread at a time, but overlaps plain launches.
  MOST_QUEUES_IN_USE = 2,
};

static bool is_only_kernel(const struct queue *queue) {
  const struct queue *queues = queue->device->queues.queues;
  for (uint32_t i = 0; i < FERRY_QUEUES; i++)
    if (i != queue->index && queues[i].has_kernel)
      return false;
  return true;
}

// NULL if this launch is to be a plain one. A recording that cannot be made is not tried again.
//
// None is made beside a running kernel, or used behind one in a chain. The driver might wait for
// that kernel, and its fault would hit the driver in the middle of the work.
static backend_recording *recording_for(struct queue *queue, struct replays *replays,
                                        backend_kernel *kernel, struct grid grid, void **arguments,
                                        size_t count) {
  struct device *device = queue->device;
  if (!replays || !device->backend->record || queue->is_chain ||
      __builtin_popcount(device->queues.taken) > MOST_QUEUES_IN_USE)
    return NULL;
  uint8_t *launches = &replays->launches[queue->index];
  if (*launches < LAUNCHES_BEFORE_RECORDING) {
    ++*launches;
  } else if (*launches == LAUNCHES_BEFORE_RECORDING && is_only_kernel(queue)) {
    ++*launches;
    replays->recordings[queue->index] =
        device->backend->record(device->context, kernel, grid, arguments, count);
  }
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
