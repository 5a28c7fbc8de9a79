// RUN: %compile && %t
// Transfers of any size and host alignment move every byte, and no byte beside.
#include "offload.h"

#include <string.h>

enum { GUARD = 64, SAMPLES = 2000, LARGEST = (40 << 20) + 3 };

static unsigned char byte_at(size_t i, size_t size) { return scramble(i / 8 + size) >> i % 8 * 8; }

// The kernel changes a sample of the bytes, so the others come back as they went in.
static void check(unsigned char *buffer, size_t size) {
  CASE("%zu bytes", size);
  size_t start = GUARD + size % 5, end = start + size, stride = size / SAMPLES + 1;
  for (size_t i = 0; i < end + GUARD; i++)
    buffer[i] = byte_at(i, size);

#pragma omp target enter data map(to : buffer[start : size])
  // The host may reuse its memory as soon as the construct returns.
  memset(buffer + start, 0, size);
#pragma omp target teams distribute parallel for map(buffer[start : size])
  for (size_t back = 0; back < size; back += stride)
    buffer[end - 1 - back] ^= 0xff;
#pragma omp target exit data map(from : buffer[start : size])

  for (size_t back = 0; back < size; back += stride)
    buffer[end - 1 - back] ^= 0xff;
  for (size_t i = 0; i < end + GUARD; i++)
    EXPECT(buffer[i] == byte_at(i, size));
}

int main(void) {
  static unsigned char buffer[LARGEST + 3 * GUARD];
  for (size_t size = 1; size < 20; size++)
    check(buffer, size);
  // Pools and staging buffers change their ways at powers of two.
  for (size_t power = 32; power <= 4 << 20; power *= 2)
    for (size_t size = power - 1; size <= power + 1; size++)
      check(buffer, size);
  check(buffer, LARGEST);
  return verdict();
}
