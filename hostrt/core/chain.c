#include "chain.h"
#include "journal.h"
#include "launch.h"
#include "registry.h"

bool chain_launch(struct queue **chain, struct flight *flight, struct device *device,
                  const void *region, const struct kernel_arguments *arguments) {
  struct kernel *kernel = registry_find_kernel(device, region);
  if (!kernel || !kernel->is_resolved || !kernel->facts.is_plain || observers.forbid_ahead ||
      (*chain && (*chain)->device != device))
    return false;
  activity.kernel = kernel->name;
  struct construct *construct = &flight->construct;
  construct_list(construct, device, &(struct map_clauses){arguments->count, arguments->arrays});
  if (!construct_visit(construct)) {
    free(construct->items.at);
    return false;
  }
  construct->journal = journal_open(OPERATION_TARGET, device);
  construct->queue = *chain = *chain ?: queue_acquire(device);
  construct->queue->is_chain = true;
  construct_enter_and_launch(construct, kernel, arguments);
  flight->serial = queue_signal(construct->queue);
  flight->lap.ring = NULL;
  JOURNAL(close_ahead, construct, &flight->lap);
  flight->activity = activity;
  flight->previous = construct->queue->last_flight;
  construct->queue->last_flight = (struct flight_link){flight, flight->serial};
  return true;
}

const struct flight *chain_stuck_at(struct queue *queue) {
  const struct device *device = queue->device;
  if (!queue->last_flight.flight ||
      device->backend->poll(device->context, queue->stream).code != STATUS_FAILED)
    return NULL;
  const struct flight *oldest = NULL;
  for (struct flight_link link = queue->last_flight;
       link.flight && !queue_has_signalled(queue, link.serial); link = oldest->previous)
    oldest = link.flight;
  return oldest;
}

void chain_land(struct flight *flight) {
  struct construct *construct = &flight->construct;
  activity = flight->activity;
  queue_await(construct->queue, flight->serial);
  stopwatch_stop(flight->lap);
  construct->queue = queue_acquire(construct->device);
  construct_leave(construct);
  construct_close(construct);
  activity = (struct activity){0};
}
