// OpenMP 6.0's memory spaces and allocators give memory that the chosen devices and the host share.
// REQUIRES: O2
// RUN: %compile && env FERRY_SIM_DEVICES=2 %t
#include "offload.h"

void llvm_omp_target_free_shared(void *memory, int device);

static int host;

static void use_everywhere(int *memory) {
  EXPECT(memory);
  *memory = 0;
  for (int device = 0; device < host; device++) {
    EXPECT(omp_target_is_accessible(memory, sizeof *memory, device));
#pragma omp target device(device) is_device_ptr(memory)
    *memory += !omp_is_initial_device();
  }
  EXPECT_EQ(*memory, host);
}

static void allocators(omp_memspace_handle_t kind) {
  int several[] = {host - 1, host, 0};
  omp_allocator_handle_t handles[] = {
      omp_get_device_allocator(host - 1, kind), omp_get_device_and_host_allocator(0, kind),
      omp_get_devices_allocator(3, several, kind),
      omp_get_devices_and_host_allocator(1, several, kind), omp_get_devices_all_allocator(kind)};
  for (int i = 0; i < COUNT(handles); i++) {
    CASE("allocator %d of kind %d", i, (int)kind);
    int *memory = omp_alloc(sizeof *memory, handles[i]);
    use_everywhere(memory);
    omp_free(memory, handles[i]);
  }
}

// The simulator reaches all memory. That it is managed shows in that its own routine will free it.
static void spaces(omp_memspace_handle_t kind) {
  int several[] = {host - 1, 0}, first = 0, second = 1;
  omp_memspace_handle_t handles[] = {
      omp_get_device_memspace(host - 1, kind), omp_get_device_and_host_memspace(0, kind),
      omp_get_devices_memspace(2, several, kind),
      omp_get_devices_and_host_memspace(1, several, kind), omp_get_devices_all_memspace(kind)};
  for (int i = 0; i < COUNT(handles); i++) {
    CASE("space %d of kind %d", i, (int)kind);
    EXPECT_EQ(omp_get_memspace_num_resources(handles[i]), 1);
    EXPECT_EQ(omp_get_submemspace(handles[i], 1, &second), omp_null_mem_space);
    omp_allocator_handle_t allocator =
        omp_init_allocator(omp_get_submemspace(handles[i], 1, &first), 0, NULL);
    int *memory = omp_alloc(sizeof *memory, allocator);
    use_everywhere(memory);
    llvm_omp_target_free_shared(memory, 0);
    omp_destroy_allocator(allocator);
  }
}

static void host_alone_and_bad_arguments(void) {
  CASE("host alone");
  omp_memspace_handle_t plain = omp_default_mem_space;
  EXPECT_EQ(omp_get_device_memspace(host, plain), plain);
  EXPECT_EQ(omp_get_device_allocator(host, omp_const_mem_space), omp_const_mem_alloc);

  CASE("bad arguments");
  int one_is_missing[] = {0, host + 1};
  EXPECT_EQ(omp_get_devices_memspace(2, one_is_missing, plain), omp_null_mem_space);
  EXPECT_EQ(omp_get_devices_allocator(0, one_is_missing, plain), omp_null_allocator);
  EXPECT_EQ(omp_get_devices_and_host_allocator(1, NULL, plain), omp_null_allocator);
  EXPECT_EQ(omp_get_device_allocator(omp_invalid_device, plain), omp_null_allocator);
  EXPECT_EQ(omp_get_devices_all_memspace(omp_null_mem_space), omp_null_mem_space);
  EXPECT_EQ(omp_get_memspace_num_resources(omp_null_mem_space), 0);
  EXPECT_EQ(omp_get_submemspace(plain, 1, NULL), omp_null_mem_space);
}

int main(void) {
  host = omp_get_initial_device();
  allocators(omp_default_mem_space);
  spaces(omp_default_mem_space);
  omp_set_default_device(host);
  allocators(omp_high_bw_mem_space);
  spaces(omp_large_cap_mem_space);
  omp_set_default_device(0);
  host_alone_and_bad_arguments();
  return verdict();
}
