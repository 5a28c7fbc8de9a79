// An array of more than 2^32 elements is mapped, written, reduced and fetched in part.
// REQUIRES: gpu, !double, O2
// RUN: %compile && %t
#include "offload.h"

#include <sys/mman.h>

int main(void) {
  const size_t n = ((size_t)1 << 32) + 1000;
  uint8_t *bytes =
      mmap(NULL, n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  EXPECT(bytes != MAP_FAILED);
  uint64_t sum = 0;
#pragma omp target data map(alloc : bytes[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < n; i++)
      bytes[i] = i >> 32 ? 3 : 1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
      sum += bytes[i];
#pragma omp target update from(bytes[n - 1001 : 1001])
  }
  EXPECT_EQ(sum, n + 2000);
  EXPECT(bytes[n - 1001] == 1 && bytes[n - 1000] == 3 && bytes[n - 1] == 3);
  return verdict();
}
