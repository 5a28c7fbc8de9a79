// The rules for a packet and a kernel's arguments, and running the kernel from them.
#include "double.h"

#include <inttypes.h>
#include <stdio.h>

// COMPUTE_TMPRING_SIZE.WAVESIZE.
enum { MOST_WAVE_SCRATCH = 8387584, HW_EXCEPTION_EVENT = 1, PAGE_BYTES = 4096 };

static struct grid grid_of(const struct work *work) {
  const hsa_kernel_dispatch_packet_t *packet = &work->packet;
  const uint32_t all[] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
  struct grid grid = {1, 1,
                      .thread_shape = {packet->workgroup_size_x, packet->workgroup_size_y,
                                       packet->workgroup_size_z},
                      .shared_bytes =
                          packet->group_segment_size - work->kernel->descriptor.group_bytes};
  RULE(packet->setup >= 1 && packet->setup <= 3, "the packet has %u dimensions", packet->setup);
  uint64_t threads = 1, team_threads = 1;
  for (int axis = 0; axis < 3; axis++) {
    uint32_t width = grid.thread_shape[axis];
    RULE(width && all[axis] >= width, "a work-group is empty, or larger than the grid");
    RULE(axis < packet->setup || all[axis] == 1, "a dimension that is not used is not 1");
    RULE(all[axis] % width == 0, "the kernel was compiled for whole work-groups");
    grid.teams *= grid.team_shape[axis] = all[axis] / width;
    team_threads *= width;
    RULE((threads *= all[axis]) <= UINT32_MAX, "the grid has 2^32 work-items");
  }
  RULE(team_threads <= MIN(work->kernel->metadata.max_threads, MOST_THREADS),
       "the kernel was not compiled for work-groups of %" PRIu64, team_threads);
  grid.threads = team_threads;
  return grid;
}

static uint64_t value_of(const struct work *work, const struct kernel_parameter *parameter) {
  uint64_t value = 0;
  memcpy(&value, work->arguments + parameter->offset, MIN(parameter->size, sizeof value));
  return value;
}

// As LLVM's guide to AMDGPU defines them. The double offers none of the services that others name.
static uint64_t expected_value(const struct work *work, struct grid grid, const char *kind) {
  char axis;
  if (sscanf(kind, "hidden_block_count_%c", &axis) == 1)
    return grid.team_shape[axis - 'x'];
  if (sscanf(kind, "hidden_group_size_%c", &axis) == 1)
    return grid.thread_shape[axis - 'x'];
  return strcmp(kind, "hidden_grid_dims") == 0          ? work->packet.setup
         : strcmp(kind, "hidden_dynamic_lds_size") == 0 ? grid.shared_bytes
         : strcmp(kind, "hidden_queue_ptr") == 0        ? (uintptr_t)&work->queue->public
                                                        : 0;
}

static void read_arguments(struct work *work, struct grid grid) {
  const struct kernel *kernel = work->kernel;
  const char *address = work->packet.kernarg_address;
  size_t size = kernel->descriptor.argument_bytes;
  work->arguments = NEW_ARRAY(char, size);
  if (!size)
    return;
  RULE((uintptr_t)address % 16 == 0, "the kernel's arguments are not aligned to 16");
  const struct allocation *allocation = allocation_at(address, size, __func__);
  RULE(allocation && allocation->pool->flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
       "the kernel's arguments are not in the pool for them");
  RULE(allocation->users & kernel->gpu->bit, "the GPU has no access to the kernel's arguments");
  memcpy(work->arguments, address, size);

  FOR_EACH (parameter, kernel->metadata.parameters) {
    uint64_t value = value_of(work, parameter);
    if ((size_t)(parameter - kernel->metadata.parameters.at) >= kernel->metadata.visible_count) {
      uint64_t expected = expected_value(work, grid, parameter->kind);
      RULE(value == expected, "%s is %" PRIu64 ", not %" PRIu64, parameter->kind, value, expected);
    } else if (strcmp(parameter->kind, "global_buffer") == 0) {
      allocation = allocation_at((void *)value, 0, __func__);
      RULE(!allocation || is_gpu(allocation->pool->owner) || allocation->users & kernel->gpu->bit,
           "the GPU has no access to the host memory that an argument points to");
    }
  }
}

static void read_dispatch(struct work *work) {
  const hsa_kernel_dispatch_packet_t *packet = &work->packet;
  const struct kernel *kernel = work->kernel =
      object_of(packet->kernel_object, KERNEL_OBJECT, __func__);
  RULE(kernel->gpu == work->queue->gpu, "the kernel was loaded for another GPU");
  RULE(!packet->reserved0 && !packet->reserved2, "a reserved field is not 0");
  RULE(HEADER(packet, SCACQUIRE_FENCE_SCOPE) == HSA_FENCE_SCOPE_SYSTEM,
       "without the system's acquire fence, the kernel need not see what the host has written");
  RULE(packet->group_segment_size >= kernel->descriptor.group_bytes &&
           packet->group_segment_size <= GROUP_BYTES,
       "a group segment of %u bytes, for a kernel that has %u", packet->group_segment_size,
       kernel->descriptor.group_bytes);
  RULE(packet->private_segment_size >=
           kernel->descriptor.private_bytes + kernel->descriptor.has_dynamic_stack,
       "a private segment of %u bytes leaves no room for the kernel's stack",
       packet->private_segment_size);
  RULE((uint64_t)packet->private_segment_size * (kernel->descriptor.is_wave32 ? 32 : 64) <=
           MOST_WAVE_SCRATCH,
       "a wave cannot have so large a private segment");
  struct grid grid = grid_of(work);
  read_arguments(work, grid);
  trace("dispatch of %s: %u teams of %u, with %u bytes of stack", kernel->name, grid.teams,
        grid.threads, packet->private_segment_size);
}

static void read_barrier(struct work *work) {
  hsa_barrier_and_packet_t packet = __builtin_bit_cast(hsa_barrier_and_packet_t, work->packet);
  RULE(!packet.reserved0 && !packet.reserved1 && !packet.reserved2, "a reserved field is not 0");
  for (int i = 0; i < MOST_DEPENDENCES; i++)
    work->after[i] = packet.dep_signal[i].handle ? OBJECT(packet.dep_signal[i], SIGNAL) : NULL;
}

struct work read_packet(struct queue *queue, uint64_t index) {
  struct work work = {
      .queue = queue, .index = index, .packet = queue->ring[index % queue->public.size]};
  unsigned type = HEADER(&work.packet, TYPE);
  RULE(type == HSA_PACKET_TYPE_KERNEL_DISPATCH || type == HSA_PACKET_TYPE_BARRIER_AND,
       "a packet of type %u", type);
  RULE(work.packet.header >> 13 == 0 &&
           HEADER(&work.packet, SCACQUIRE_FENCE_SCOPE) <= HSA_FENCE_SCOPE_SYSTEM &&
           HEADER(&work.packet, SCRELEASE_FENCE_SCOPE) <= HSA_FENCE_SCOPE_SYSTEM,
       "the header has a reserved bit or scope");
  if (work.packet.completion_signal.handle)
    work.done = OBJECT(work.packet.completion_signal, SIGNAL);
  work.type = type == HSA_PACKET_TYPE_BARRIER_AND ? BARRIER : DISPATCH;
  (work.type == BARRIER ? read_barrier : read_dispatch)(&work);
  return work;
}

// A GPU tells only a fault's page. The simulator's other findings would be a hang or wrong data.
static void report_failure(const struct work *work, const char *text) {
  struct queue *queue = work->queue;
  const char *address = strstr(text, "at address ");
  bool is_trap = strstr(text, "trap instruction");
  RULE(address || is_trap, "%s", text);
  hsa_amd_event_t event = {address ? HSA_AMD_GPU_MEMORY_FAULT_EVENT : HW_EXCEPTION_EVENT,
                           .memory_fault.agent = queue->gpu->handle};
  if (address) {
    event.memory_fault.virtual_address =
        strtoull(address + strlen("at address "), NULL, 0) & -(uint64_t)PAGE_BYTES;
    event.memory_fault.fault_reason_mask = HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT;
  }
  if (address || has_option("reset")) {
    raise_event(&event);
    return;
  }
  RULE(queue->on_error, "the queue has no callback for its error");
  queue->on_error(HSA_STATUS_ERROR_EXCEPTION, &queue->public, queue->data);
}

bool run_kernel(const struct work *work) {
  const struct kernel_metadata *metadata = &work->kernel->metadata;
  void *arguments[metadata->visible_count + 1];
  for (uint32_t i = 0; i < metadata->visible_count; i++)
    arguments[i] = (void *)value_of(work, &metadata->parameters.at[i]);
  char hidden[HIDDEN_BYTES];
  memset(hidden, 0xa5, sizeof hidden);
  if (metadata->parameters.count > metadata->visible_count) {
    size_t offset = metadata->parameters.at[metadata->visible_count].offset;
    memcpy(hidden, work->arguments + offset,
           MIN(work->kernel->descriptor.argument_bytes - offset, sizeof hidden));
  }
  struct status status =
      simulate(work->kernel->simulated, grid_of(work), arguments, &work->packet, hidden);
  if (status.code != STATUS_OK)
    report_failure(work, status.text);
  return status.code == STATUS_OK;
}
