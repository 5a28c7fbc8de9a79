// Queues: their indices and their doorbells.
#include "double.h"

#include <sys/mman.h>
#include <unistd.h>

enum { FEWEST_PACKETS = 64, MOST_PACKETS = 1 << 17, MOST_QUEUES = 128 };

static VECTOR(struct queue *) queues;

static struct queue *queue_of(const hsa_queue_t *public, const char *function) {
  if (!CONTAINS(queues, (struct queue *)public))
    violation(function, "%p is no queue", (const void *)public);
  if (((const struct queue *)public)->is_destroyed)
    violation(function, "the queue has been destroyed");
  return (struct queue *)public;
}

static size_t ring_bytes(const struct queue *queue) {
  return queue->public.size * sizeof *queue->ring;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
                              uint32_t private_bytes, uint32_t group_bytes, hsa_queue_t **created) {
  ENTER;
  struct agent *gpu = OBJECT(agent, AGENT);
  RULE(is_gpu(gpu), "the agent is no GPU");
  RULE(size == power_of_two_from(size) && size >= FEWEST_PACKETS && size <= MOST_PACKETS,
       "a queue cannot have %u packets", size);
  RULE(type == HSA_QUEUE_TYPE_MULTI || type == HSA_QUEUE_TYPE_SINGLE, "no such type of queue");
  size_t live = 0;
  FOR_EACH (other, queues)
    live += (*other)->gpu == gpu && !(*other)->is_destroyed;
  if (live == MOST_QUEUES)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;

  struct queue *queue = NEW(struct queue);
  struct signal *doorbell = new_signal(-1);
  doorbell->rung = queue;
  *queue = (struct queue){{type, HSA_QUEUE_FEATURE_KERNEL_DISPATCH,
                           .doorbell_signal = doorbell->handle, .size = size, .id = queues.count},
                          .gpu = gpu,
                          .on_error = on_error,
                          .data = data};
  queue->ring =
      mmap(NULL, ring_bytes(queue), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  queue->public.base_address = mremap(queue->ring, 0, ring_bytes(queue), MREMAP_MAYMOVE);
  RULE(queue->ring != MAP_FAILED && queue->public.base_address != MAP_FAILED,
       "the host has no memory left");
  memset(queue->ring, 0xa5, ring_bytes(queue));
  for (uint32_t i = 0; i < size; i++)
    queue->ring[i].header = HSA_PACKET_TYPE_INVALID;
  if (has_option("watch"))
    watch_ring(queue);
  PUSH(queues, queue);
  *created = &queue->public;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *public) {
  ENTER;
  struct queue *queue = queue_of(public, __func__);
  RULE(!any_work(is_queued_in, queue) && queue->read == queue->written,
       "the queue has unfinished packets");
  queue->is_destroyed = true;
  retire_handle(public->doorbell_signal.handle);
  mprotect(public->base_address, ring_bytes(queue), PROT_NONE);
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *public, uint64_t count) {
  ENTER;
  return (queue_of(public, __func__)->written += count) - count;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *public) {
  ENTER;
  return queue_of(public, __func__)->read;
}

static hsa_kernel_dispatch_packet_t *slot_of(const struct queue *queue, uint64_t index) {
  return &queue->ring[index % queue->public.size];
}

static bool is_valid(const struct queue *queue, uint64_t index) {
  return HEADER(slot_of(queue, index), TYPE) != HSA_PACKET_TYPE_INVALID;
}

// With several writers, an earlier packet may not be there yet. The queue then stops before it.
void ring_doorbell(struct queue *queue, hsa_signal_value_t value) {
  uint64_t index = value;
  RULE(index < queue->written, "the doorbell's index has not been reserved");
  RULE(index < queue->read + queue->public.size, "the packet has overwritten an unread one");
  RULE(index < queue->submitted || is_valid(queue, index),
       "the doorbell rings before the packet's header is valid");
  while (queue->submitted < MIN(queue->written, queue->read + queue->public.size) &&
         is_valid(queue, queue->submitted))
    submit(read_packet(queue, queue->submitted++), __func__);
}

void consume(const struct work *work) {
  hsa_kernel_dispatch_packet_t *slot = slot_of(work->queue, work->index);
  RULE(memcmp((char *)slot, (const char *)&work->packet, sizeof *slot) == 0,
       "a packet has changed in its queue");
  slot->header = HSA_PACKET_TYPE_INVALID;
  work->queue->read++;
}
