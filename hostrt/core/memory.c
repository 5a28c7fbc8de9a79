#include "memory.h"
#include "batch.h"
#include "event.h"

#include <string.h>

// Pinned or managed memory. It belongs to no one device: the default device, through which libomp
// allocates and frees, may change in between.
struct allocation {
  struct range range;
  struct device *device;
  enum memory_kind kind;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range_set allocations;

static void *allocate(struct device *device, enum memory_kind kind, size_t size) {
  void *memory;
  if (!device)
    return malloc(size);
  if (kind == MEMORY_DEVICE)
    return pool_allocate(&device->pool, size, &memory).code == STATUS_OK ? memory : NULL;
  if (device->backend->allocate(device->context, kind, size, &memory).code != STATUS_OK)
    return NULL;
  struct allocation *allocation = NEW(struct allocation);
  *allocation = (struct allocation){range_of(memory, size), device, kind};
  pthread_mutex_lock(&lock);
  ranges_insert(&allocations, &allocation->range);
  pthread_mutex_unlock(&lock);
  return memory;
}

void *memory_allocate(struct device *device, enum memory_kind kind, size_t size) {
  struct operation operation;
  bool is_told = routine_begin(&operation, device);
  void *memory = allocate(device, kind, size);
  if (is_told)
    routine_end(&operation,
                memory ? &(struct memory_action){MEMORY_ALLOCATE, kind, memory, .size = size}
                       : NULL);
  return memory;
}

static bool free_allocation(enum memory_kind kind, void *memory) {
  pthread_mutex_lock(&lock);
  struct allocation *found =
      (struct allocation *)ranges_find(&allocations, range_of(memory, 1)).overlap;
  bool matches = found && found->range.begin == (uintptr_t)memory && found->kind == kind;
  if (matches)
    ranges_remove(&allocations, &found->range);
  pthread_mutex_unlock(&lock);
  if (!matches)
    return false;
  found->device->backend->release(found->device->context, kind, memory,
                                  found->range.end - found->range.begin);
  free(found);
  return true;
}

static bool release(struct device *device, enum memory_kind kind, void *memory) {
  if (kind != MEMORY_DEVICE && free_allocation(kind, memory))
    return true;
  if (device)
    return kind == MEMORY_DEVICE && pool_free(&device->pool, memory);
  free(memory);
  return true;
}

bool memory_free(struct device *device, enum memory_kind kind, void *memory) {
  struct operation operation;
  bool is_told = routine_begin(&operation, device);
  if (is_told)
    NOTIFY(memory, &operation, &(struct memory_action){MEMORY_FREE, kind, .address = memory});
  bool is_freed = release(device, kind, memory);
  if (is_told)
    routine_end(&operation, NULL);
  return is_freed;
}

bool memory_is_usable(struct device *device, const void *memory, size_t size) {
  size_t room;
  if (pool_find(&device->pool, memory, &room))
    return size <= room;
  return device->shares_host_memory || device->info.maps_in_place ||
         device->backend->reaches(device->context, memory, size) ||
         device->backend->holds(device->context, memory, size);
}

void memory_fill(struct device *device, void *memory, uint8_t byte, size_t size) {
  if (!device) {
    memset(memory, byte, size);
  } else if (size) {
    struct operation operation;
    bool is_told = routine_begin(&operation, device);
    struct queue *queue = queue_acquire(device);
    queue_fill(queue, memory, byte, size);
    queue_release(queue);
    if (is_told)
      routine_end(&operation,
                  &(struct memory_action){MEMORY_FILL, MEMORY_DEVICE, memory, .size = size});
  }
}

void copy_add_axis(struct copy *copy, struct axis axis) {
  if (!axis.count ||
      (!copy->rank && axis.to_pitch == copy->width && axis.from_pitch == copy->width))
    copy->width *= axis.count;
  else if (axis.count > 1)
    copy->axes[copy->rank++] = axis;
}

// False if the rows are better off one by one.
static bool copy_plane(struct queue *queue, enum direction direction, char *to, const char *from,
                       size_t width, struct axis rows) {
  struct section section =
      direction == HOST_TO_DEVICE
          ? (struct section){to, (char *)from, width, rows.count, rows.to_pitch, rows.from_pitch}
          : (struct section){(char *)from, to, width, rows.count, rows.from_pitch, rows.to_pitch};
  const struct device *device = queue->device;
  if (direction == DEVICE_TO_DEVICE ||
      device->backend->reaches(device->context, section.host,
                               (rows.count - 1) * section.host_pitch + width))
    queue_copy_rows(queue, direction, to, from, width, rows);
  else if (width <= WIDEST_ROW)
    send_section(queue, direction, section);
  else
    return false;
  return true;
}

// The queue is NULL if both sides are the host.
static void copy_part(const struct copy *copy, struct queue *queue, int rank, char *to,
                      const char *from) {
  enum direction direction = !copy->from_device ? HOST_TO_DEVICE
                             : !copy->to_device ? DEVICE_TO_HOST
                                                : DEVICE_TO_DEVICE;
  if (rank == 1 && queue && copy_plane(queue, direction, to, from, copy->width, copy->axes[0]))
    return;
  if (rank) {
    struct axis axis = copy->axes[rank - 1];
    for (size_t i = 0; i < axis.count; i++)
      copy_part(copy, queue, rank - 1, to + i * axis.to_pitch, from + i * axis.from_pitch);
  } else if (!queue) {
    memmove(to, from, copy->width);
  } else if (direction == HOST_TO_DEVICE) {
    queue_upload(queue, to, from, copy->width);
  } else if (direction == DEVICE_TO_HOST) {
    queue_download(queue, to, from, copy->width);
  } else {
    queue_copy_across(queue, to, from, copy->width);
  }
}

typedef VECTOR(struct transfer) transfer_list;

static void list_planes(const struct copy *copy, transfer_list *planes, int rank, char *to,
                        const char *from) {
  struct axis axis = rank ? copy->axes[rank - 1] : (struct axis){1, copy->width, copy->width};
  if (rank <= 1)
    PUSH(*planes, (struct transfer){NULL, copy->to_device, copy->from_device, to, from, copy->width,
                                    axis, ROUTE_BUS});
  for (size_t i = 0; rank > 1 && i < axis.count; i++)
    list_planes(copy, planes, rank - 1, to + i * axis.to_pitch, from + i * axis.from_pitch);
}

void memory_copy(const struct copy *copy) {
  if (!copy->width)
    return;
  struct device *device = copy->from_device ?: copy->to_device;
  if (!device) {
    copy_part(copy, NULL, copy->rank, copy->to, copy->from);
    return;
  }
  struct operation operation;
  bool is_told = routine_begin(&operation, device);
  struct queue *queue = queue_acquire(device);
  transfer_list planes = {0};
  if (is_told) {
    operation.stream = queue->index;
    list_planes(copy, &planes, copy->rank, copy->to, copy->from);
    NOTIFY(transfers, &operation, ENDPOINT_BEGIN, planes.at, planes.count);
  }
  copy_part(copy, queue, copy->rank, copy->to, copy->from);
  if (is_told) {
    queue_finish(queue);
    NOTIFY(transfers, &operation, ENDPOINT_END, planes.at, planes.count);
    routine_end(&operation, NULL);
    free(planes.at);
  }
  queue_release(queue);
}
