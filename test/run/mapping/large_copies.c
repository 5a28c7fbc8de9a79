// RUN: %compile && %t
// RUN: env FERRY_COPY_THREADS=1 %t
// Large copies of odd sizes and alignments move exactly their bytes, from one host thread or many.
#include "offload.h"

#include <string.h>

enum { KIB = 1 << 10, MIB = 1 << 20, GUARD = 4 * KIB, THREADS = 6 };

enum way { BY_UPDATE, BY_MEMCPY, WAYS };

static void fill(unsigned char *bytes, size_t size, uint64_t seed) {
  for (size_t i = 0; i < size; i += sizeof seed) {
    uint64_t word = scramble(seed + i);
    memcpy(bytes + i, &word, size - i < sizeof word ? size - i : sizeof word);
  }
}

// In parts too small to be divided, so that a fault of large copies cannot hide itself.
static void copy_in_parts(void *to, const void *from, size_t size, int receiver, int sender) {
  enum { PART = 64 * KIB };
  for (size_t at = 0; at < size; at += PART)
    EXPECT_EQ(
        omp_target_memcpy(to, from, size - at < PART ? size - at : PART, at, at, receiver, sender),
        0);
}

static void there_and_back(unsigned char *host, size_t size, enum way way, uint64_t seed) {
  size_t first = 1 + scramble(seed) % (GUARD - 1), whole = size + 2 * GUARD;
  CASE("%zu bytes at %zu, way %d", size, first, way);
  int device = omp_get_default_device(), initial = omp_get_initial_device();
  unsigned char *expected = malloc(whole), *found = malloc(whole);
#pragma omp target enter data map(alloc : host[0 : whole])
  unsigned char *on_device = omp_get_mapped_ptr(host, device);

  fill(expected, whole, seed);
  copy_in_parts(on_device, expected, whole, device, initial);
  fill(host, whole, ~seed);
  memcpy(expected + first, host + first, size);
  if (way == BY_UPDATE) {
#pragma omp target update to(host[first : size])
  } else {
    EXPECT_EQ(omp_target_memcpy(on_device, host, size, first, first, device, initial), 0);
  }
  memset(host, 0, whole);
  copy_in_parts(found, on_device, whole, initial, device);
  EXPECT(memcmp(found, expected, whole) == 0);

  memset(expected, 0, first);
  memset(expected + first + size, 0, whole - first - size);
  if (way == BY_UPDATE) {
#pragma omp target update from(host[first : size])
  } else {
    EXPECT_EQ(omp_target_memcpy(host, on_device, size, first, first, initial, device), 0);
  }
  EXPECT(memcmp(host, expected, whole) == 0);

#pragma omp target exit data map(delete : host[0 : whole])
  free(expected);
  free(found);
}

static void pageable(size_t size, uint64_t seed) {
  unsigned char *host = malloc(size + 2 * GUARD);
  there_and_back(host, size, scramble(~seed) % WAYS, seed);
  free(host);
}

static void from_allocator(omp_allocator_handle_t allocator) {
  size_t size = 3 * MIB + 5;
  unsigned char *host = omp_alloc(size + 2 * GUARD, allocator);
  there_and_back(host, size, BY_UPDATE, allocator);
  omp_free(host, allocator);
}

// The uploads share the staging buffer, and the kernel follows them at once.
static void around_a_kernel(size_t n) {
  CASE("a kernel between copies of %zu bytes", n);
  unsigned char *a = malloc(n), *b = malloc(n), *expected = malloc(n);
  fill(a, n, 1);
  fill(b, n, 2);
  memcpy(expected, b, n);
  for (size_t i = 0; i < n; i += GUARD)
    expected[i] += a[i];
#pragma omp target map(to : a[0 : n]) map(tofrom : b[0 : n])
  for (size_t i = 0; i < n; i += GUARD)
    b[i] += a[i];
  EXPECT(memcmp(b, expected, n) == 0);
  free(a);
  free(b);
  free(expected);
}

int main(void) {
  uint64_t seed = 0;
  for (size_t size = 32 * KIB; size <= 4 * MIB; size *= 2) {
    for (int excess = -1; excess <= 1; excess++)
      pageable(size + excess, ++seed);
    around_a_kernel(size + size / 3);
  }
  pageable(41 * MIB + 3, ++seed);
  from_allocator(llvm_omp_target_host_mem_alloc);
  from_allocator(llvm_omp_target_shared_mem_alloc);

#pragma omp parallel for num_threads(THREADS) schedule(static, 1)
  for (int i = 0; i < 3 * THREADS; i++)
    pageable(1 + scramble(scramble(i)) % (7 * MIB), seed + i);
  return verdict();
}
