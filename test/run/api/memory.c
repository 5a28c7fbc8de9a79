// The device memory routines, between every pair of devices and the host.
// RUN: %compile && env FERRY_SIM_DEVICES=2 %t
#include "offload.h"
#include "random.h"

#include <limits.h>
#include <string.h>

enum { MOST_RANK = 5, MOST_EXTENT = 5, MOST_ELEMENT = 3, BYTES = 400000 };
static int host;
static unsigned char source[BYTES], expected[BYTES], actual[BYTES];

static unsigned char *copy_of(const unsigned char *bytes, size_t size, int device) {
  unsigned char *memory = omp_target_alloc(size, device);
  EXPECT(memory);
  EXPECT_EQ(omp_target_memcpy(memory, bytes, size, 0, 0, device, host), 0);
  return memory;
}

static void expect_and_free(unsigned char *memory, size_t size, int device) {
  EXPECT_EQ(omp_target_memcpy(actual, memory, size, 0, 0, host, device), 0);
  EXPECT(memcmp(actual, expected, size) == 0);
  omp_target_free(memory, device);
}

static void copy_runs(int to_device, int from_device) {
  static const size_t sizes[] = {0, 1, 4099, BYTES - 20};
  for (int i = 0; i < COUNT(sizes); i++) {
    CASE("%zu bytes from %d to %d", sizes[i], from_device, to_device);
    size_t all = sizes[i] + 20;
    unsigned char *from = copy_of(source, all, from_device), *to = omp_target_alloc(all, to_device);
    EXPECT(omp_target_memset(to, 0x1ab, all, to_device) == to);
    EXPECT_EQ(omp_target_memcpy(to, from, sizes[i], 3, 17, to_device, from_device), 0);
    memset(expected, 0xab, all);
    memcpy(expected + 3, source + 17, sizes[i]);
    expect_and_free(to, all, to_device);
    omp_target_free(from, from_device);
  }
}

static void copy_random_box(int to_device, int from_device) {
  int rank = 1 + random_below(MOST_RANK);
  size_t element = 1 + random_below(MOST_ELEMENT), count = 1, bytes[2] = {element, element};
  size_t volume[MOST_RANK], offsets[2][MOST_RANK], extents[2][MOST_RANK];
  for (int i = 0; i < rank; i++) {
    count *= volume[i] = random_below(20) ? 1 + random_below(MOST_EXTENT - 2) : 0;
    for (int side = 0; side < 2; side++) {
      offsets[side][i] = random_below(3) == 0;
      bytes[side] *= extents[side][i] = offsets[side][i] + (volume[i] ?: 1) + !random_below(3);
    }
  }
  memset(expected, 0, bytes[0]);
  unsigned char *to = copy_of(expected, bytes[0], to_device);
  unsigned char *from = copy_of(source, bytes[1], from_device);
  for (size_t n = 0; n < count; n++) {
    size_t at[2] = {0, 0}, rest = n;
    for (int i = 0; i < rank; rest /= volume[i++])
      for (int side = 0; side < 2; side++)
        at[side] = at[side] * extents[side][i] + offsets[side][i] + rest % volume[i];
    memcpy(expected + at[0] * element, source + at[1] * element, element);
  }
  EXPECT_EQ(omp_target_memcpy_rect(to, from, element, rank, volume, offsets[0], offsets[1],
                                   extents[0], extents[1], to_device, from_device),
            0);
  expect_and_free(to, bytes[0], to_device);
  omp_target_free(from, from_device);
}

static void kernels_see_the_memory(int device) {
  CASE("kernel on %d", device);
  unsigned char *memory = copy_of(source, 100, device);
  int ran_on = -1;
#pragma omp target device(device) is_device_ptr(memory) map(from : ran_on)
  {
    memory[99] += 1;
    ran_on = omp_get_device_num();
  }
  EXPECT_EQ(ran_on, device);
  memcpy(expected, source, 100);
  expected[99] += 1;
  expect_and_free(memory, 100, device);
}

static void bad_arguments_write_nothing(void) {
  CASE("bad arguments");
  int none = host + 1;
  EXPECT(!omp_target_alloc(0, 0) && !omp_target_alloc(8, none) && !omp_target_alloc(SIZE_MAX, 0));
  omp_target_free(NULL, 0);

  memset(expected, 7, 16);
  unsigned char *to = copy_of(expected, 16, 0);
  EXPECT(omp_target_memcpy(to, source, 16, 0, 0, none, host));
  EXPECT(omp_target_memcpy(to, source, 16, 0, 0, 0, omp_invalid_device));
  EXPECT(omp_target_memcpy(to, NULL, 16, 0, 0, 0, host));
  EXPECT(omp_target_memcpy(NULL, source, 16, 0, 0, 0, host));
  EXPECT(omp_target_memcpy(to, source, SIZE_MAX, 0, 0, 0, host));
  EXPECT(omp_target_memcpy_async(to, source, 16, 0, 0, 0, host, 1, NULL));
  EXPECT(!omp_target_memset(to, 0, 16, none) && !omp_target_memset(NULL, 0, 16, 0));
  EXPECT(!omp_target_memset_async(to, 0, 16, 0, -1, NULL));

  size_t zero[] = {0, 0}, two[] = {2, 2}, three[] = {3, 3}, four[] = {4, 4};
  size_t vast[] = {SIZE_MAX / 2, 4};
  EXPECT(omp_target_memcpy_rect(to, source, 1, 2, two, three, zero, four, four, 0, host));
  EXPECT(omp_target_memcpy_rect(to, source, 1, 2, three, zero, zero, four, two, 0, host));
  EXPECT(omp_target_memcpy_rect(to, source, 1, 2, two, zero, zero, four, vast, 0, host));
  EXPECT(omp_target_memcpy_rect(to, source, 1, 0, two, zero, zero, four, four, 0, host));
  EXPECT(omp_target_memcpy_rect(to, source, 1, 2, NULL, zero, zero, four, four, 0, host));
  EXPECT(omp_target_memcpy_rect(to, NULL, 1, 2, two, zero, zero, four, four, 0, host));
  EXPECT_EQ(omp_target_memcpy_rect(NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, 0, host),
            INT_MAX);
#pragma omp taskwait
  expect_and_free(to, 16, 0);
}

static void associate(void) {
  CASE("associate");
  int a[8] = {0}, b = 0, *storage = omp_target_alloc(sizeof a + sizeof *a, 0);
  EXPECT(!omp_target_is_present(a, 0) && !omp_get_mapped_ptr(a, 0));
  EXPECT(omp_target_is_present(a, host) && omp_get_mapped_ptr(a, host) == a);
  for (int again = 0; again < 2; again++)
    EXPECT_EQ(omp_target_associate_ptr(a, storage, sizeof a, sizeof *a, 0), 0);
  EXPECT(omp_target_associate_ptr(a, storage, sizeof a, 0, 0));
  EXPECT(omp_target_associate_ptr(a + 7, storage, sizeof *a, 0, 0));
  EXPECT(omp_target_is_present(a + 7, 0) && omp_get_mapped_ptr(a + 7, 0) == storage + 8);
  EXPECT(!omp_target_is_present(a, host + 1) && (host == 1 || !omp_target_is_present(a, 1)));

#pragma omp target map(tofrom : a)
  a[2] = 42;
#pragma omp target exit data map(delete : a)
  EXPECT_EQ(a[2], 0);
  EXPECT_EQ(omp_target_memcpy(&b, storage + 3, sizeof b, 0, 0, host, 0), 0);
  EXPECT_EQ(b, 42);

#pragma omp target data map(b) map(ompx_hold, alloc : a)
  EXPECT(omp_target_disassociate_ptr(&b, 0) && omp_target_disassociate_ptr(a, 0));
  EXPECT(omp_target_disassociate_ptr(a + 1, 0));
  EXPECT_EQ(omp_target_disassociate_ptr(a, 0), 0);
  EXPECT(!omp_target_is_present(a, 0) && omp_target_disassociate_ptr(a, 0));
  omp_target_free(storage, 0);
}

static void use_from_both_sides(int *memory) {
  EXPECT(omp_target_is_accessible(memory, sizeof *memory, 0));
  *memory = 20;
#pragma omp target is_device_ptr(memory)
  *memory += 1 + omp_is_initial_device();
  EXPECT_EQ(*memory, 21);
}

static void allocators(void) {
  omp_allocator_handle_t handles[] = {llvm_omp_target_host_mem_alloc,
                                      llvm_omp_target_shared_mem_alloc};
  for (int i = 0; i < COUNT(handles); i++) {
    CASE("allocator %d", i);
    int *memory = omp_alloc(sizeof *memory, handles[i]);
    use_from_both_sides(memory);
    omp_free(memory, handles[i]);
  }
  CASE("device allocator");
  int *memory = omp_alloc(sizeof *memory, llvm_omp_target_device_mem_alloc), value = 0;
#pragma omp target is_device_ptr(memory)
  *memory = 5;
  EXPECT_EQ(omp_target_memcpy(&value, memory, sizeof value, 0, 0, host, 0), 0);
  EXPECT_EQ(value, 5);
  omp_free(memory, llvm_omp_target_device_mem_alloc);

  if (omp_target_is_accessible(&value, sizeof value, 0))
    use_from_both_sides(&value);
  EXPECT(!omp_target_is_accessible(NULL, 1, 0) && !omp_target_is_accessible(&value, 1, host + 1));
}

static void pause_keeps_data(void) {
  CASE("pause");
  memcpy(expected, source, BYTES);
  unsigned char *memory = copy_of(source, BYTES, 0);
  EXPECT_EQ(omp_pause_resource(omp_pause_soft, 0), 0);
  EXPECT(omp_pause_resource(omp_pause_soft, host + 1));
  EXPECT_EQ(omp_pause_resource_all(omp_pause_soft), 0);
  EXPECT_EQ(omp_pause_resource(omp_pause_hard, 0), 0);
  expect_and_free(memory, BYTES, 0);
}

int main(void) {
  host = omp_get_initial_device();
  for (int i = 0; i < BYTES; i++)
    source[i] = scramble(i);
  for (int to = 0; to <= host; to++) {
    EXPECT_EQ(omp_get_device_from_uid(omp_get_uid_from_device(to)), to);
    kernels_see_the_memory(to);
    for (int from = 0; from <= host; from++) {
      copy_runs(to, from);
      for (int round = 0; round < 100; round++) {
        CASE("box %d from %d to %d", round, from, to);
        copy_random_box(to, from);
      }
    }
  }
  EXPECT(!omp_get_uid_from_device(host + 1));
  EXPECT_EQ(omp_get_device_from_uid("none"), omp_invalid_device);
#pragma omp target
  DEVICE_EXPECT(omp_get_device_from_uid(omp_get_uid_from_device(0)) == omp_invalid_device);
  bad_arguments_write_nothing();
  associate();
  allocators();
  pause_keeps_data();
  return verdict();
}
