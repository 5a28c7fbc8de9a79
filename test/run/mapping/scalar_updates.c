// An update of a few bytes reaches the next kernel, at any alignment, and leaves its neighbours
// alone. Kernels read the bytes before it too, so that caches hold the old ones.
// RUN: %compile && %t
#include "offload.h"

#include <string.h>

enum { BYTES = 24 };

static _Alignas(8) uint8_t bytes[BYTES];

int main(void) {
  uint8_t expected[BYTES] = {0}, seen[BYTES], next = 0;
#pragma omp target data map(to : bytes)
  for (int size = 1; size <= 9; size++)
    for (int first = 0; first <= 8; first++) {
      CASE("%d bytes from %d", size, first);
      for (int i = 0; i < BYTES; i++)
        bytes[i] = ++next;
      memcpy(expected + first, bytes + first, size);
#pragma omp target update to(bytes[first : size])
#pragma omp target map(from : seen)
      for (int i = 0; i < BYTES; i++)
        seen[i] = bytes[i];
      for (int i = 0; i < BYTES; i++)
        EXPECT_EQ(seen[i], expected[i]);
    }
  return verdict();
}
