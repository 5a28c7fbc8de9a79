// OpenMP 6.0's routines that ask for memory which given devices can all use.
//
// libomp does the allocating, and knows only its predefined handles. Of those, managed memory is
// the one that suits any choice of devices, with or without the host and whatever the default
// device.
#include "core/device.h"

#include <omp.h>

// The predefined allocator of one of OpenMP's own memory spaces.
static omp_allocator_handle_t host_allocator(omp_memspace_handle_t space) {
  switch (space) {
  case omp_default_mem_space:
    return omp_default_mem_alloc;
  case omp_large_cap_mem_space:
    return omp_large_cap_mem_alloc;
  case omp_const_mem_space:
    return omp_const_mem_alloc;
  case omp_high_bw_mem_space:
    return omp_high_bw_mem_alloc;
  case omp_low_lat_mem_space:
    return omp_low_lat_mem_alloc;
  default:
    return omp_null_allocator;
  }
}

static omp_allocator_handle_t allocator_of(omp_memspace_handle_t space) {
  return space == llvm_omp_target_shared_mem_space ? llvm_omp_target_shared_mem_alloc
                                                   : host_allocator(space);
}

static omp_memspace_handle_t space_for(int count, const int *numbers, omp_memspace_handle_t space) {
  if (count < 1 || !numbers || !host_allocator(space))
    return omp_null_mem_space;
  for (int i = 0; i < count; i++) {
    if (device_at(numbers[i]))
      space = llvm_omp_target_shared_mem_space;
    else if (!is_host_number(numbers[i]))
      return omp_null_mem_space;
  }
  return space;
}

// The allocators' routines are those of the memory spaces, with a conversion after.
#define ROUTINES(noun, type, convert)                                                              \
  EXPORT type omp_get_devices_##noun(int count, const int *numbers, omp_memspace_handle_t space) { \
    return convert(space_for(count, numbers, space));                                              \
  }                                                                                                \
  EXPORT type omp_get_devices_and_host_##noun(int count, const int *numbers,                       \
                                              omp_memspace_handle_t space) {                       \
    return convert(space_for(count, numbers, space));                                              \
  }                                                                                                \
  EXPORT type omp_get_device_##noun(int number, omp_memspace_handle_t space) {                     \
    return convert(space_for(1, &number, space));                                                  \
  }                                                                                                \
  EXPORT type omp_get_device_and_host_##noun(int number, omp_memspace_handle_t space) {            \
    return convert(space_for(1, &number, space));                                                  \
  }                                                                                                \
  /* Device 0 stands for all, and is the host if there is no other. */                             \
  EXPORT type omp_get_devices_all_##noun(omp_memspace_handle_t space) {                            \
    return omp_get_device_##noun(0, space);                                                        \
  }

ROUTINES(memspace, omp_memspace_handle_t, )
ROUTINES(allocator, omp_allocator_handle_t, allocator_of)

// Each memory space is a single resource.
EXPORT int omp_get_memspace_num_resources(omp_memspace_handle_t space) {
  return allocator_of(space) || space == llvm_omp_target_host_mem_space ||
         space == llvm_omp_target_device_mem_space;
}

EXPORT omp_memspace_handle_t omp_get_submemspace(omp_memspace_handle_t space, int count,
                                                 int *resources) {
  bool is_whole = count == 1 && resources && resources[0] == 0;
  return is_whole && omp_get_memspace_num_resources(space) ? space : omp_null_mem_space;
}
