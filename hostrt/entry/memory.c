// OpenMP's device memory routines, and LLVM's additions to them. One that is given bad arguments
// returns its error value and changes nothing.
#include "core/memory.h"
#include "core/presence.h"
#include "core/report.h"
#include "default_device.h"
#include "tasks.h"

#include <errno.h>
#include <ferry.h>
#include <limits.h>

// Until its function returns, the thread's activity is this routine.
#define ROUTINE(name)                                                                              \
  __attribute__((cleanup(resume))) struct activity interrupted = activity;                         \
  activity = (struct activity) { name, .caller = __builtin_return_address(0) }

static void resume(const struct activity *interrupted) { activity = *interrupted; }

// False if the number stands for neither a device nor the host.
static bool resolve(int number, struct device **device) {
  if (!device_at(number) && !is_host_number(number))
    return false;
  *device = device_for(number);
  return true;
}

// --- Allocation ---

// Managed memory is for every device, also while libomp's default device is the host.
static int owner(enum memory_kind kind, int number) {
  return kind == MEMORY_MANAGED && is_host_number(number) ? 0 : number;
}

static void *allocate(enum memory_kind kind, size_t size, int number) {
  struct device *device;
  return size && resolve(owner(kind, number), &device) ? memory_allocate(device, kind, size) : NULL;
}

static void release(const char *allocator, enum memory_kind kind, void *memory, int number) {
  struct device *device;
  if (memory && !(resolve(owner(kind, number), &device) && memory_free(device, kind, memory))) {
    activity.construct = NULL;
    fatal("cannot free %p: it is not memory that %s gave out for device %d", memory, allocator,
          number);
  }
}

#define ALLOCATOR(allocator, deallocator, kind, number)                                            \
  EXPORT void *allocator(size_t size, int device) {                                                \
    ROUTINE(#allocator);                                                                           \
    return allocate(kind, size, number);                                                           \
  }                                                                                                \
  EXPORT void deallocator(void *memory, int device) {                                              \
    ROUTINE(#deallocator);                                                                         \
    release(#allocator, kind, memory, number);                                                     \
  }

ALLOCATOR(omp_target_alloc, omp_target_free, MEMORY_DEVICE, device)
// libomp looks these up for its llvm_omp_target_*_mem_alloc allocators.
ALLOCATOR(llvm_omp_target_alloc_device, llvm_omp_target_free_device, MEMORY_DEVICE,
          device_from_libomp(device))
ALLOCATOR(llvm_omp_target_alloc_host, llvm_omp_target_free_host, MEMORY_PINNED,
          device_from_libomp(device))
ALLOCATOR(llvm_omp_target_alloc_shared, llvm_omp_target_free_shared, MEMORY_MANAGED,
          device_from_libomp(device))

// --- Presence ---

EXPORT void *omp_get_mapped_ptr(const void *host, int number) {
  struct device *device;
  if (!host || !resolve(number, &device))
    return NULL;
  return device ? presence_find(device, host) : (void *)host;
}

EXPORT int omp_target_is_present(const void *host, int number) {
  struct device *device;
  return host && resolve(number, &device) && (!device || presence_has(device, host));
}

static bool is_range(const void *begin, size_t size) {
  return begin && size <= UINTPTR_MAX - (uintptr_t)begin;
}

// The checker allows that only to a program that requires it.
static bool reaches_any_memory(const struct device *device) {
  return device->info.reaches_pageable_memory &&
         (!device->info.is_checked || device->shares_host_memory);
}

EXPORT int omp_target_is_accessible(const void *host, size_t size, int number) {
  struct device *device;
  return is_range(host, size) && resolve(number, &device) &&
         (!device || reaches_any_memory(device) ||
          device->backend->reaches(device->context, host, MAX(size, 1)));
}

EXPORT enum ferry_status ferry_check_device_array(const void *array, size_t count, size_t size,
                                                  int number) {
  struct device *device;
  size_t bytes;
  if (!resolve(number, &device))
    return FERRY_BAD_DEVICE;
  if (!count || !size)
    return FERRY_SUCCESS;
  if (!array)
    return FERRY_NULL_POINTER;
  if (__builtin_mul_overflow(count, size, &bytes) || !is_range(array, bytes))
    return FERRY_BAD_ARGUMENT;
  return !device || memory_is_usable(device, array, bytes) ? FERRY_SUCCESS
                                                           : FERRY_NOT_DEVICE_MEMORY;
}

EXPORT int omp_target_associate_ptr(const void *host, const void *storage, size_t size,
                                    size_t offset, int number) {
  ROUTINE("omp_target_associate_ptr");
  struct device *device;
  bool is_valid =
      size && is_range(host, size) && is_range(storage, offset) && resolve(number, &device);
  return is_valid && device && presence_associate(device, host, size, (char *)storage + offset)
             ? 0
             : EINVAL;
}

EXPORT int omp_target_disassociate_ptr(const void *host, int number) {
  ROUTINE("omp_target_disassociate_ptr");
  struct device *device;
  return resolve(number, &device) && device && presence_disassociate(device, host) ? 0 : EINVAL;
}

EXPORT void ompx_dump_mapping_tables(void) {
  for (int number = 0; number < device_count(); number++)
    if (device_is_open(device_at(number)))
      presence_print(device_at(number));
}

// --- Copying and filling ---

static bool describe_run(struct copy *copy, void *to, const void *from, size_t size,
                         size_t to_offset, size_t from_offset, int to_device, int from_device) {
  if (size && !(is_range(to, to_offset) && is_range((char *)to + to_offset, size) &&
                is_range(from, from_offset) && is_range((const char *)from + from_offset, size)))
    return false;
  copy->to = (char *)to + to_offset;
  copy->from = (const char *)from + from_offset;
  copy->width = size;
  copy->rank = 0;
  return resolve(to_device, &copy->to_device) && resolve(from_device, &copy->from_device);
}

// Whether the volume lies inside an array that could exist.
static bool fits(size_t bytes, int rank, const size_t *volume, const size_t *offsets,
                 const size_t *dimensions) {
  if (!volume || !offsets || !dimensions)
    return false;
  for (int i = rank; i--;)
    if (volume[i] > dimensions[i] || offsets[i] > dimensions[i] - volume[i] ||
        __builtin_mul_overflow(bytes, dimensions[i], &bytes))
      return false;
  return true;
}

static bool describe_box(struct copy *copy, void *to, const void *from, size_t element_size,
                         int rank, const size_t *volume, const size_t *to_offsets,
                         const size_t *from_offsets, const size_t *to_dimensions,
                         const size_t *from_dimensions, int to_device, int from_device) {
  if (!element_size || rank < 1 || !fits(element_size, rank, volume, to_offsets, to_dimensions) ||
      !fits(element_size, rank, volume, from_offsets, from_dimensions) ||
      !describe_run(copy, to, from, element_size, 0, 0, to_device, from_device))
    return false;
  size_t to_pitch = element_size, from_pitch = element_size;
  for (int i = rank; i-- && copy->width;) {
    copy->to += to_offsets[i] * to_pitch;
    copy->from += from_offsets[i] * from_pitch;
    copy_add_axis(copy, (struct axis){volume[i], to_pitch, from_pitch});
    to_pitch *= to_dimensions[i];
    from_pitch *= from_dimensions[i];
  }
  return true;
}

static void run_copy(const void *copy) { memory_copy(copy); }

EXPORT int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset,
                             size_t from_offset, int to_device, int from_device) {
  ROUTINE("omp_target_memcpy");
  struct copy copy;
  if (!describe_run(&copy, to, from, size, to_offset, from_offset, to_device, from_device))
    return EINVAL;
  run_copy(&copy);
  return 0;
}

EXPORT int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                                   size_t from_offset, int to_device, int from_device,
                                   int object_count, omp_depend_t *objects) {
  ROUTINE("omp_target_memcpy_async");
  struct copy copy;
  if (!describe_run(&copy, to, from, size, to_offset, from_offset, to_device, from_device))
    return EINVAL;
  return defer(run_copy, &copy, sizeof copy, object_count, objects) ? 0 : EINVAL;
}

// Two null pointers ask how many dimensions a copy between the devices may have.
static int most_dimensions(int to_device, int from_device) {
  struct device *device;
  return resolve(to_device, &device) && resolve(from_device, &device) ? INT_MAX : 0;
}

EXPORT int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int rank,
                                  const size_t *volume, const size_t *to_offsets,
                                  const size_t *from_offsets, const size_t *to_dimensions,
                                  const size_t *from_dimensions, int to_device, int from_device) {
  ROUTINE("omp_target_memcpy_rect");
  struct copy copy;
  if (!to && !from)
    return most_dimensions(to_device, from_device);
  if (!describe_box(&copy, to, from, element_size, rank, volume, to_offsets, from_offsets,
                    to_dimensions, from_dimensions, to_device, from_device))
    return EINVAL;
  run_copy(&copy);
  return 0;
}

EXPORT int omp_target_memcpy_rect_async(void *to, const void *from, size_t element_size, int rank,
                                        const size_t *volume, const size_t *to_offsets,
                                        const size_t *from_offsets, const size_t *to_dimensions,
                                        const size_t *from_dimensions, int to_device,
                                        int from_device, int object_count, omp_depend_t *objects) {
  ROUTINE("omp_target_memcpy_rect_async");
  struct copy copy;
  if (!to && !from)
    return most_dimensions(to_device, from_device);
  if (!describe_box(&copy, to, from, element_size, rank, volume, to_offsets, from_offsets,
                    to_dimensions, from_dimensions, to_device, from_device))
    return EINVAL;
  return defer(run_copy, &copy, sizeof copy, object_count, objects) ? 0 : EINVAL;
}

struct fill {
  void *memory;
  uint8_t byte;
  size_t size;
  struct device *device;
};

static void run_fill(const void *argument) {
  const struct fill *fill = argument;
  memory_fill(fill->device, fill->memory, fill->byte, fill->size);
}

EXPORT void *omp_target_memset(void *memory, int byte, size_t size, int device) {
  ROUTINE("omp_target_memset");
  struct fill fill = {memory, byte, .size = size};
  if (!is_range(memory, size) || !resolve(device, &fill.device))
    return NULL;
  run_fill(&fill);
  return memory;
}

EXPORT void *omp_target_memset_async(void *memory, int byte, size_t size, int device,
                                     int object_count, omp_depend_t *objects) {
  ROUTINE("omp_target_memset_async");
  struct fill fill = {memory, byte, .size = size};
  if (!is_range(memory, size) || !resolve(device, &fill.device))
    return NULL;
  return defer(run_fill, &fill, sizeof fill, object_count, objects) ? memory : NULL;
}
