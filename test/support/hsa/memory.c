// Allocations, who may reach them, and the calls that copy and fill.
#include "double.h"

#include <sys/mman.h>

// New memory holds whatever was there. Spoiling all of it would take too long.
enum { SPOILT_BYTES = 64 << 10 };

static struct range_set allocations;

struct allocation *allocation_at(const void *address, size_t size, const char *function) {
  struct allocation *found =
      (struct allocation *)ranges_find(&allocations, range_of(address, 1)).overlap;
  if (found && !range_contains(found->range, range_of(address, size)))
    violation(function, "%zu bytes at %p pass the end of their allocation", size, address);
  return found;
}

static struct allocation *add_allocation(struct pool *pool, void *address, size_t size) {
  struct allocation *allocation = NEW(struct allocation);
  *allocation = (struct allocation){range_of(address, size), pool, .users = pool->owner->bit};
  ranges_insert(&allocations, &allocation->range);
  return allocation;
}

struct allocation *add_variable(struct agent *gpu, void *address, size_t size) {
  struct allocation *allocation = add_allocation(gpu->pools.at[0], address, size);
  allocation->is_variable = true;
  return allocation;
}

void remove_allocation(struct allocation *allocation, const char *function) {
  if (any_work(touches, &allocation->range))
    violation(function, "a copy or a dispatch still uses the memory");
  ranges_remove(&allocations, &allocation->range);
  free(allocation);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t handle, size_t size, uint32_t flags,
                                          void **memory) {
  ENTER;
  struct pool *pool = OBJECT(handle, POOL);
  RULE(size && !flags, "a size of 0, or flags");
  RULE(pool->segment == HSA_AMD_SEGMENT_GLOBAL && pool->bytes, "the pool allows no allocation");
  if (size > pool->bytes)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  void *block = size > pool->bytes - pool->used_bytes
                    ? MAP_FAILED
                    : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  pool->used_bytes += size;
  add_allocation(pool, block, size);
  *memory = memset(block, 0xa5, MIN(size, SPOILT_BYTES));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_free(void *memory) {
  ENTER;
  struct allocation *allocation = allocation_at(memory, 1, __func__);
  RULE(allocation && allocation->range.begin == (uintptr_t)memory && !allocation->is_variable,
       "%p is not the start of an allocation", memory);
  size_t size = allocation->range.end - allocation->range.begin;
  allocation->pool->used_bytes -= size;
  remove_allocation(allocation, __func__);
  munmap(memory, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *memory) {
  ENTER;
  struct allocation *allocation = allocation_at(memory, 1, __func__);
  RULE(count && agents && !flags, "no agents, or flags");
  RULE(allocation && allocation->range.begin == (uintptr_t)memory,
       "%p is not the start of an allocation", memory);
  uint64_t users = allocation->pool->owner->bit;
  for (uint32_t i = 0; i < count; i++) {
    const struct agent *agent = OBJECT(agents[i], AGENT);
    RULE(agent->type != HSA_DEVICE_TYPE_DSP && pool_access(agent, allocation->pool),
         "the agent can never reach that pool");
    users |= agent->bit;
  }
  RULE(!(allocation->users & ~users) || !any_work(touches, &allocation->range),
       "an agent loses its access to memory that is in use");
  allocation->users = users;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *address, hsa_amd_pointer_info_t *info,
                                  void *(*allocate)(size_t), uint32_t *count, hsa_agent_t **users) {
  ENTER;
  RULE(address && info->size, "a null pointer, or a record without its size");
  const struct allocation *found = allocation_at(address, 1, __func__);
  hsa_amd_pointer_info_t answer = {.size = MIN(info->size, sizeof answer)};
  if (found) {
    answer.type = HSA_EXT_POINTER_TYPE_HSA;
    answer.agentBaseAddress = answer.hostBaseAddress = (void *)found->range.begin;
    answer.sizeInBytes = found->range.end - found->range.begin;
    answer.agentOwner = found->pool->owner->handle;
  }
  memcpy(info, &answer, answer.size);
  if (found && allocate && count && users)
    *users = list_gpus(found->users, allocate, count);
  return HSA_STATUS_SUCCESS;
}

// --- Copies and fills that wait for themselves ---

static void check_apart(const void *to, const void *from, size_t size, const char *function) {
  if ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size)
    violation(function, "the source and the destination overlap");
}

// ROCr takes memory that it does not know for the host's, and pins it meanwhile.
hsa_status_t hsa_memory_copy(void *to, const void *from, size_t size) {
  ENTER;
  allocation_at(to, size, __func__);
  allocation_at(from, size, __func__);
  check_apart(to, from, size, __func__);
  check_for_races(
      &(struct work){COPY, .to.first = to, .from.first = (char *)from, .width = size, .count = 1},
      __func__);
  trace("blocking copy of %zu bytes", size);
  memcpy(to, from, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *to, uint32_t word, size_t count) {
  ENTER;
  RULE((uintptr_t)to % sizeof word == 0, "%p is not aligned to 4", to);
  RULE(allocation_at(to, count * sizeof word, __func__), "%p is in no allocation", to);
  check_for_races(&(struct work){COPY, .to.first = to, .width = count * sizeof word, .count = 1},
                  __func__);
  for (size_t i = 0; i < count; i++)
    ((uint32_t *)to)[i] = word;
  return HSA_STATUS_SUCCESS;
}

// --- Copies by an engine ---

static const struct agent *owner_reached_by(const struct agent *gpu, const struct work *copy,
                                            struct rows rows, const char *function) {
  const struct allocation *allocation =
      allocation_at(rows.first, (copy->count - 1) * rows.pitch + copy->width, function);
  if (!allocation)
    violation(function, "%p is pageable memory, or none", rows.first);
  if (!(allocation->users & gpu->bit))
    violation(function, "the GPU that copies has no access to %p", rows.first);
  return allocation->pool->owner;
}

static hsa_status_t submit_copy(struct work copy, uint32_t count, const hsa_signal_t *after,
                                hsa_signal_t done, const char *function) {
  if (!count != !after || count > MOST_DEPENDENCES)
    violation(function, "the dependences must be a null pointer just when there are none");
  if (!copy.width || !copy.count)
    violation(function, "an empty copy never lowers its signal");
  for (uint32_t i = 0; i < count; i++)
    copy.after[i] = object_of(after[i].handle, SIGNAL, function);
  copy.done = object_of(done.handle, SIGNAL, function);
  trace("copy of %zu rows of %zu bytes", copy.count, copy.width);
  submit(copy, function);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *to, hsa_agent_t to_agent, const void *from,
                                       hsa_agent_t from_agent, size_t size, uint32_t count,
                                       const hsa_signal_t *after, hsa_signal_t done) {
  ENTER;
  const struct agent *target = OBJECT(to_agent, AGENT), *source = OBJECT(from_agent, AGENT);
  const struct agent *engine = is_gpu(source) ? source : target;
  RULE(is_gpu(engine), "neither agent is a GPU");
  struct work copy = {COPY, .to.first = to, .from.first = (char *)from, .width = size, .count = 1};
  bool is_to_gpu = is_gpu(owner_reached_by(engine, &copy, copy.to, __func__));
  bool is_from_gpu = is_gpu(owner_reached_by(engine, &copy, copy.from, __func__));
  RULE((!is_to_gpu || is_gpu(target)) && (!is_from_gpu || is_gpu(source)),
       "a CPU is named for a GPU's memory");
  check_apart(to, from, size, __func__);
  return submit_copy(copy, count, after, done, __func__);
}

static struct rows rows_of(const hsa_pitched_ptr_t *pointer, const hsa_dim3_t *offset,
                           const hsa_dim3_t *range) {
  RULE(((uintptr_t)pointer->base | pointer->pitch | pointer->slice) % 4 == 0,
       "a base or a pitch is not aligned to 4");
  RULE((uint64_t)offset->x + range->x <= pointer->pitch, "a row passes its pitch");
  RULE(range->z == 1 && !offset->z, "the double copies one plane only");
  return (struct rows){(char *)pointer->base + offset->y * pointer->pitch + offset->x,
                       pointer->pitch};
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *to,
                                            const hsa_dim3_t *to_offset,
                                            const hsa_pitched_ptr_t *from,
                                            const hsa_dim3_t *from_offset, const hsa_dim3_t *range,
                                            hsa_agent_t agent, hsa_amd_copy_direction_t direction,
                                            uint32_t count, const hsa_signal_t *after,
                                            hsa_signal_t done) {
  ENTER;
  const struct agent *engine = OBJECT(agent, AGENT);
  RULE(is_gpu(engine), "the agent is no GPU");
  struct work copy = {COPY, .to = rows_of(to, to_offset, range),
                      .from = rows_of(from, from_offset, range), .width = range->x,
                      .count = range->y};
  bool is_to_gpu = is_gpu(owner_reached_by(engine, &copy, copy.to, __func__));
  bool is_from_gpu = is_gpu(owner_reached_by(engine, &copy, copy.from, __func__));
  RULE(direction != hsaHostToHost && (!is_to_gpu || direction != hsaDeviceToHost) &&
           (!is_from_gpu || direction != hsaHostToDevice),
       "the direction is not the copy's");
  return has_option("no-sdma") ? HSA_STATUS_ERROR_OUT_OF_RESOURCES
                               : submit_copy(copy, count, after, done, __func__);
}
