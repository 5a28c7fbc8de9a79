// Writing packets to the GPU's queues.
#include "stream.h"

#include <sched.h>
#include <string.h>

// Enough for all the operations of the streams that share a queue.
enum { QUEUE_PACKETS = 512 };

// They follow a kernel's own arguments, in code objects of versions 5 and 6. Those left at zero are
// for partial teams, OpenCL, and ROCm's printf and malloc, none of which Ferry's images have.
struct hidden_arguments {
  uint32_t teams[3];
  uint16_t threads[3];
  char remainders_and_offsets[46];
  uint16_t dimensions;
  char services[54];
  uint32_t dynamic_shared_bytes;
  char apertures[76];
  struct hsa_queue *queue;
  char reserved[48];
};
_Static_assert(sizeof(struct hidden_arguments) == 256, "LLVM's implicit arguments");

// --- Queues ---

// The runtime grows a queue's scratch memory as kernels need it.
static struct status create_queue(backend_context *gpu, struct hardware_queue *queue) {
  pthread_mutex_init(&queue->writing, NULL);
  return HSA(queue_create, gpu->agent, QUEUE_PACKETS, HSA_QUEUE_TYPE_MULTI, note_queue_error, gpu,
             UINT32_MAX, UINT32_MAX, &queue->ring);
}

static struct status choose_queue(backend_context *gpu, backend_stream *stream) {
  pthread_mutex_lock(&gpu->lock);
  struct hardware_queue *queue = &gpu->queues[gpu->next_queue++ % HARDWARE_QUEUES];
  struct status status = queue->ring ? OK : create_queue(gpu, queue);
  pthread_mutex_unlock(&gpu->lock);
  stream->queue = status.code == STATUS_OK ? queue : NULL;
  return status;
}

// The GPU may take the packet as soon as its first word is valid, so that goes last.
static struct status post(backend_context *gpu, struct hardware_queue *queue,
                          const struct hsa_packet *packet) {
  struct hsa_queue *ring = queue->ring;
  pthread_mutex_lock(&queue->writing);
  uint64_t index = hsa.queue_add_write_index_relaxed(ring, 1);
  while (index - hsa.queue_load_read_index_scacquire(ring) >= ring->size && !gpu->failure)
    sched_yield();
  struct status status = gpu_health(gpu);
  if (status.code == STATUS_OK) {
    struct hsa_packet *slot = &ring->base_address[index % ring->size];
    size_t first = sizeof packet->first_word;
    memcpy((char *)slot + first, (const char *)packet + first, sizeof *packet - first);
    __atomic_store_n(&slot->first_word, packet->first_word, __ATOMIC_RELEASE);
    hsa.signal_store_screlease(ring->doorbell, (int64_t)index);
  }
  pthread_mutex_unlock(&queue->writing);
  return status;
}

// Makes a packet the stream's next operation. Its barrier bit has it wait for all before it in the
// queue, those of other streams too, so that is set only when one of them is the stream's own. Its
// fences have system scope, as the host and the copy engines are on both sides of it.
static struct status submit(backend_context *gpu, backend_stream *stream, struct turn turn,
                            struct hsa_packet packet) {
  struct status status = OK;
  if (turn.after && !turn.is_after_packet) {
    union hsa_barrier barrier = {.packet.type = HSA_PACKET_TYPE_BARRIER_AND};
    barrier.dependences[0] = turn.after;
    status = post(gpu, stream->queue, &barrier.packet);
  }
  packet.barrier |= turn.is_after_packet;
  packet.acquire_scope = packet.release_scope = HSA_FENCE_SCOPE_SYSTEM;
  packet.completion = turn.done;
  return stream_end(gpu, stream,
                    status.code == STATUS_OK ? post(gpu, stream->queue, &packet) : status);
}

// --- Kernels ---

static struct status check_launch(const backend_context *gpu, const struct kernel_metadata *kernel,
                                  struct grid grid, size_t count) {
  if ((uint64_t)grid.teams * grid.threads > UINT32_MAX)
    return fail(STATUS_FAILED, "an AMD GPU runs fewer than 2^32 threads in one kernel");
  uint64_t shared_bytes = (uint64_t)kernel->group_bytes + grid.shared_bytes;
  if (shared_bytes > gpu->info.shared_bytes)
    return fail(STATUS_FAILED,
                "with its own variables a team needs %s of shared memory, and can have %s",
                size_text(shared_bytes).text, size_text(gpu->info.shared_bytes).text);
  for (uint32_t i = 0; i < kernel->visible_count; i++)
    if (i >= count || kernel->parameters.at[i].size > sizeof(void *))
      return fail(STATUS_FAILED, "its parameters are not those that the host passes");
  return OK;
}

// Each slot's part starts a cache line, and has room for hidden arguments whether or not they
// count.
static struct status reserve_arguments(backend_context *gpu, backend_stream *stream, size_t bytes) {
  enum { FEWEST_BYTES = 1024 };
  bytes =
      power_of_two_from(MAX(round_up(bytes, 8) + sizeof(struct hidden_arguments), FEWEST_BYTES));
  if (bytes <= stream->argument_bytes)
    return OK;
  void *old = stream->kernel_arguments;
  if (old)
    TRY(stream_drain(gpu, stream));
  TRY(allocate_on_host(gpu->cpu_pools.arguments, STREAM_SLOTS * bytes,
                       (void **)&stream->kernel_arguments));
  stream->argument_bytes = bytes;
  return old ? HSA(amd_memory_pool_free, old) : OK;
}

static void write_arguments(const struct kernel_metadata *kernel, void **arguments,
                            const struct hidden_arguments *hidden, char *to) {
  size_t end = 0;
  for (uint32_t i = 0; i < kernel->visible_count; i++) {
    const struct kernel_parameter *parameter = &kernel->parameters.at[i];
    memcpy(to + parameter->offset, (void *)&arguments[i], parameter->size);
    end = parameter->offset + parameter->size;
  }
  memcpy(to + round_up(end, _Alignof(struct hidden_arguments)), hidden, sizeof *hidden);
}

struct status gpu_launch(backend_context *gpu, backend_stream *stream, backend_kernel *kernel,
                         struct grid grid, void **arguments, size_t count) {
  const struct kernel_metadata *metadata = &kernel->metadata;
  TRY(check_launch(gpu, metadata, grid, count));
  if (!stream->queue)
    TRY(choose_queue(gpu, stream));
  TRY(reserve_arguments(gpu, stream, metadata->argument_bytes));
  struct turn turn;
  TRY(stream_begin(gpu, stream, true, &turn));

  struct hsa_packet packet = {
      .type = HSA_PACKET_TYPE_KERNEL_DISPATCH,
      .private_bytes = kernel->private_bytes,
      .group_bytes = metadata->group_bytes + grid.shared_bytes,
      .kernel_object = kernel->object,
      .kernel_arguments = stream->kernel_arguments + turn.slot * stream->argument_bytes,
  };
  struct hidden_arguments hidden = {.dynamic_shared_bytes = grid.shared_bytes,
                                    .queue = stream->queue->ring};
  for (int axis = 0; axis < 3; axis++) {
    hidden.teams[axis] = grid.team_shape[axis];
    packet.threads[axis] = hidden.threads[axis] = grid.thread_shape[axis];
    packet.grid_threads[axis] = grid.team_shape[axis] * grid.thread_shape[axis];
    if (!axis || packet.grid_threads[axis] > 1)
      packet.dimensions = hidden.dimensions = axis + 1;
  }
  write_arguments(metadata, arguments, &hidden, packet.kernel_arguments);
  return submit(gpu, stream, turn, packet);
}

// --- A foreign library's packets ---

struct status gpu_lend(backend_context *gpu, backend_stream *stream, void **device, void **queue) {
  TRY(create_queue(gpu, &stream->lent));
  stream->queue = &stream->lent;
  *device = &gpu->agent;
  *queue = stream->lent.ring;
  return OK;
}

struct status gpu_synchronize(backend_context *gpu, backend_stream *stream) {
  if (stream->lent.ring) {
    struct turn turn;
    TRY(stream_begin(gpu, stream, true, &turn));
    TRY(submit(gpu, stream, turn,
               (struct hsa_packet){.type = HSA_PACKET_TYPE_BARRIER_AND, .barrier = true}));
  }
  return stream_drain(gpu, stream);
}
