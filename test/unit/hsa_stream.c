// The operations of an HSA stream happen in order, whatever their kind, size and alignment, and
// however many are under way.
// RUN: %compile-unit && %double %t
#include "backend/backend.h"
#include "check.h"
#include "random.h"

#include <string.h>

enum { BYTES = 256, ROUNDS = 20, OPERATIONS = 300 };

#define DO(operation, ...) EXPECT_EQ(hsa_backend.operation(gpu, __VA_ARGS__).code, STATUS_OK)

static backend_context *gpu;
static backend_stream *stream;
static char *buffers[3], model[3][BYTES]; // the first is the host's

static void add_operation(bool may_wait) {
  uint32_t to = random_below(3), from = (to + 1 + random_below(2)) % 3;
  enum direction direction = !from ? HOST_TO_DEVICE : !to ? DEVICE_TO_HOST : DEVICE_TO_DEVICE;
  size_t at = random_below(64), source = random_below(64), width = 1 + random_below(9);
  struct axis rows = {2 + random_below(5), width + random_below(8), width + random_below(8)};
  uint32_t kind = random_below(may_wait ? 3 : 2);
  if (kind == 0) {
    DO(copy, stream, direction, buffers[to] + at, buffers[from] + source, width);
    memcpy(model[to] + at, model[from] + source, width);
  } else if (kind == 1) {
    DO(copy_rows, stream, direction, buffers[to] + at, buffers[from] + source, width, rows);
    for (size_t i = 0; i < rows.count; i++)
      memcpy(model[to] + at + i * rows.to_pitch, model[from] + source + i * rows.from_pitch, width);
  } else if (to) {
    DO(fill, stream, buffers[to] + at, source, width);
    memset(model[to] + at, (int)source, width);
  }
}

// Two signals in a row, and then the wait of a thread that only asks.
static void check_host(uint32_t *flags) {
  flags[0] = flags[1] = 0;
  DO(signal, stream, &flags[0], 1);
  DO(signal, stream, &flags[1], 2);
  while (flags[1] != 2)
    hsa_backend.advance(gpu, stream);
  EXPECT(flags[0] == 1 && memcmp(buffers[0], model[0], BYTES) == 0);
  DO(poll, stream);
}

int main(void) {
  int count;
  struct device_info info;
  uint32_t *flags;
  EXPECT(!hsa_backend.discover(&(struct settings){0}, &count).code &&
         !hsa_backend.describe(0, &info).code && !hsa_backend.open(0, &gpu).code);
  DO(create_stream, &stream);
  DO(allocate, MEMORY_PINNED, 2 * sizeof *flags, (void **)&flags);
  for (int i = 0; i < 3; i++) {
    DO(allocate, i ? MEMORY_DEVICE : MEMORY_PINNED, BYTES, (void **)&buffers[i]);
    DO(fill, stream, buffers[i], 0, BYTES);
  }
  for (int round = 0; round < ROUNDS; round++) {
    CASE("round %d", round);
    for (int i = 0; i < BYTES; i++)
      buffers[0][i] = model[0][i] = (char)random_below(256);
    for (int i = 0; i < OPERATIONS; i++)
      add_operation(round % 2);
    check_host(flags);
  }
  hsa_backend.destroy_stream(gpu, stream);
}
