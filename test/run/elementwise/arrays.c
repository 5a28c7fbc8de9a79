// REQUIRES: O2 || full
// RUN: %compile -lferry-elementwise -lm && %t
// The array routines write each element once and nothing else, wherever the arrays lie, and refuse
// bad arguments without writing.
#include "offload.h"
#include "random.h"

#include <ferry/elementwise.h>
#include <string.h>

// Enough for the simulator's threads to get their most packs.
enum { ROOM = 5 << 20, GUARD = 256, FILLER = 0xa5, CAST = -1 };

static int device, host;
static unsigned char *source, *destination;
_Alignas(8) static unsigned char input[ROOM], wanted[ROOM], got[ROOM];

static enum ferry_status apply(int operation, void *to, enum ferry_type to_type, const void *from,
                               enum ferry_type from_type, size_t count, int where) {
  return operation == CAST ? ferry_array_cast(to, to_type, from, from_type, count, true, where)
                           : ferry_array_unary(operation, to, from, from_type, count, where);
}

static void expect_destination(size_t bytes) {
  EXPECT_EQ(omp_target_memcpy(got, destination, bytes, 0, 0, host, device), 0);
  EXPECT(memcmp(got, wanted, bytes) == 0);
}

// The host's results stand for the right ones, which values.c shows that they are. No source type
// here has a NaN, whose bits could differ.
static void check(int operation, enum ferry_type to, enum ferry_type from, size_t count,
                  bool is_in_place) {
  size_t to_size = ferry_type_size(to), from_size = ferry_type_size(from);
  size_t to_start = GUARD + random_below(2) * random_below(128 / to_size) * to_size;
  size_t from_start = is_in_place ? to_start : random_below(32 / from_size) * from_size;
  size_t bytes = to_start + count * to_size + GUARD;
  CASE("%d from %d at %zu to %d at %zu, %zu elements", operation, from, from_start, to, to_start,
       count);
  is_in_place ? memcpy(wanted, input, bytes) : memset(wanted, FILLER, bytes);
  EXPECT_EQ(omp_target_memcpy(destination, wanted, bytes, 0, 0, device, host), 0);
  EXPECT_EQ(apply(operation, wanted + to_start, to, input + from_start, from, count, host),
            FERRY_SUCCESS);
  EXPECT_EQ(apply(operation, destination + to_start, to,
                  (is_in_place ? destination : source) + from_start, from, count, device),
            FERRY_SUCCESS);
  expect_destination(bytes);
}

static void sweep(int operation, enum ferry_type to, enum ferry_type from) {
  size_t to_size = ferry_type_size(to), from_size = ferry_type_size(from);
  size_t widest = to_size > from_size ? to_size : from_size;
  static const int most_bytes[] = {24, 160, 400, 4500, 20000, 60000};
  for (int i = 0; i < 16 * COUNT(most_bytes); i++)
    check(operation, to, from, random_below(most_bytes[i % COUNT(most_bytes)]) / widest,
          to_size == from_size && random_below(4) == 0);
  check(operation, to, from, (ROOM - 4 * GUARD - random_below(ROOM / 2)) / widest, false);
}

static void placements(void) {
  static const enum ferry_type integers[] = {FERRY_INT8, FERRY_INT16, FERRY_INT32, FERRY_INT64};
  static const enum ferry_type targets[] = {FERRY_UINT8, FERRY_BFLOAT16, FERRY_FLOAT, FERRY_DOUBLE};
  for (int i = 0; i < COUNT(integers); i++) {
    sweep(FERRY_NEG, integers[i], integers[i]);
    for (int j = 0; j < COUNT(targets); j++)
      sweep(CAST, targets[j], integers[i]);
  }
}

static void refusals(int operation) {
  enum { N = 64 };
  CASE("refusals of %d", operation);
  memset(wanted, FILLER, ROOM);
  omp_target_memset(destination, FILLER, ROOM, device);
  memset(got, FILLER, ROOM);
#define EXPECT_STATUS(status, to, from, count, where)                                              \
  EXPECT_EQ(apply(operation, to, FERRY_FLOAT, from, FERRY_FLOAT, count, where), status)
  EXPECT_STATUS(FERRY_NULL_POINTER, NULL, source, N, device);
  EXPECT_STATUS(FERRY_NULL_POINTER, destination, NULL, N, device);
  EXPECT_STATUS(FERRY_BAD_DEVICE, destination, source, N, host + 1);
  EXPECT_STATUS(FERRY_BAD_ARGUMENT, destination + 2, source, N, device);
  EXPECT_STATUS(FERRY_BAD_ARGUMENT, destination, source + 1, N, device);
  EXPECT_STATUS(FERRY_BAD_ARGUMENT, destination, destination + 4 * (N - 1), N, device);
  EXPECT_STATUS(FERRY_BAD_ARGUMENT, destination + 4 * (N - 1), destination, N, device);
  EXPECT_STATUS(FERRY_BAD_ARGUMENT, destination, source, SIZE_MAX / 2, device);
  EXPECT_STATUS(FERRY_SUCCESS, NULL, NULL, 0, device);
  if (!omp_target_is_accessible(got, ROOM, device)) {
    EXPECT_STATUS(FERRY_NOT_DEVICE_MEMORY, got, source, N, device);
    EXPECT_STATUS(FERRY_NOT_DEVICE_MEMORY, destination, input, N, device);
    EXPECT_STATUS(FERRY_NOT_DEVICE_MEMORY, destination, source, ROOM, device);
  }
  EXPECT(memcmp(got, wanted, ROOM) == 0);
  expect_destination(ROOM);
}

static void wrong_types(void) {
  CASE("wrong types");
  const enum ferry_type unknown = FERRY_E5M2FNUZ + 1;
  int taken = 0;
  for (enum ferry_unary operation = FERRY_ABS; operation <= FERRY_COS; operation++) {
    for (enum ferry_type type = FERRY_BOOL; type <= unknown; type++) {
      taken += ferry_unary_takes(operation, type);
      if (!ferry_unary_takes(operation, type))
        EXPECT_EQ(apply(operation, destination, type, source, type, 1, device), FERRY_BAD_TYPE);
    }
  }
  EXPECT_EQ(taken, 73);
  EXPECT_EQ(apply(FERRY_COS + 1, destination, FERRY_HALF, source, FERRY_HALF, 1, device),
            FERRY_BAD_ARGUMENT);
  EXPECT_EQ(apply(CAST, destination, unknown, source, FERRY_HALF, 1, device), FERRY_BAD_TYPE);
  EXPECT_EQ(apply(CAST, destination, FERRY_HALF, source, unknown, 1, device), FERRY_BAD_TYPE);
  EXPECT_EQ(apply(CAST, destination, FERRY_HALF, destination, FERRY_FLOAT, 2, device),
            FERRY_BAD_ARGUMENT);
  expect_destination(ROOM);

  CASE("arrays that touch");
  EXPECT_EQ(apply(CAST, destination + 8, FERRY_HALF, destination, FERRY_FLOAT, 2, device),
            FERRY_SUCCESS);
}

int main(void) {
  device = omp_get_default_device();
  host = omp_get_initial_device();
  source = omp_target_alloc(ROOM, device);
  destination = omp_target_alloc(ROOM, device);
  for (int i = 0; i < ROOM; i++)
    input[i] = random_below(256);
  EXPECT_EQ(omp_target_memcpy(source, input, ROOM, 0, 0, device, host), 0);
  placements();
  refusals(FERRY_SQRT);
  refusals(CAST);
  wrong_types();
  omp_target_free(source, device);
  omp_target_free(destination, device);
  return verdict();
}
