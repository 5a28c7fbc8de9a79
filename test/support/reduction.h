// Serial references for reduce-copy, Adasum and the collectives, and arrays to try them on.
#ifndef FERRY_TEST_REDUCTION_H
#define FERRY_TEST_REDUCTION_H

#include "offload.h"
#include "random.h"

#include <ferry/reduce.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const enum ferry_type TYPES[] = {FERRY_HALF, FERRY_BFLOAT16, FERRY_FLOAT, FERRY_DOUBLE};

// --- Numbers, which the references hold in doubles ---

static inline int digits_of(enum ferry_type type) {
  return type == FERRY_HALF ? 11 : type == FERRY_BFLOAT16 ? 8 : type == FERRY_FLOAT ? 24 : 53;
}

static inline double unit_in_last_place(double x, enum ferry_type type) {
  int least = type == FERRY_HALF ? -14 : type == FERRY_DOUBLE ? -1022 : -126;
  return ldexp(1, (x != 0 && ilogb(x) > least ? ilogb(x) : least) + 1 - digits_of(type));
}

static inline double round_to(double x, enum ferry_type type) {
  if (type == FERRY_DOUBLE || !isfinite(x))
    return x;
  double unit = unit_in_last_place(x, type), rounded = nearbyint(x / unit) * unit;
  return fabs(rounded) > (type == FERRY_HALF ? 65504 : FLT_MAX) ? x * INFINITY : rounded;
}

// A bfloat16 is the upper half of a float.
static inline void encode(char *element, double x, enum ferry_type type) {
  float single = (float)x;
  _Float16 half = type == FERRY_HALF ? (_Float16)single : 0;
  memcpy(element,
         type == FERRY_HALF     ? (char *)&half
         : type == FERRY_DOUBLE ? (char *)&x
                                : (char *)&single + sizeof single - ferry_type_size(type),
         ferry_type_size(type));
}

static inline double decode(const char *element, enum ferry_type type) {
  union {
    _Float16 half;
    float single;
    double wide;
    char bytes[8];
  } x = {.wide = 0};
  memcpy(x.bytes + (type == FERRY_BFLOAT16 ? 2 : 0), element, ferry_type_size(type));
  return type == FERRY_HALF ? x.half : type == FERRY_DOUBLE ? x.wide : x.single;
}

static inline bool is_same(double a, double b) {
  return (isnan(a) && isnan(b)) || (a == b && signbit(a) == signbit(b));
}

static inline double *new_numbers(size_t count) {
  double *numbers = calloc(count + 1, sizeof *numbers);
  EXPECT(numbers);
  return numbers;
}

// Their sums are inexact, so the order and the precision of additions show.
static inline double *random_numbers(size_t count, enum ferry_type type) {
  double *numbers = new_numbers(count);
  for (size_t i = 0; i < count; i++)
    numbers[i] = round_to((random_below(1 << 30) / 3e8 - 1.5) / (1 << random_below(8)), type);
  return numbers;
}

// --- The references ---

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it cannot follow products of lengths.

// Source k starts at sources[k * length].
static inline double reduce_serially(const double *sources, size_t length, int terms,
                                     enum ferry_type type, enum ferry_reduction reduction) {
  double total = sources[0];
  for (int k = 1; k < terms; k++) {
    double x = sources[k * length];
    bool is_less = x < total || (x == total && signbit(x));
    if (reduction == FERRY_REDUCE_SUM)
      total = type == FERRY_DOUBLE ? total + x : (float)total + (float)x;
    else if (isnan(x) || (!isnan(total) && is_less == (reduction == FERRY_REDUCE_MIN)))
      total = x;
  }
  return round_to(total, type);
}

static inline void adasum_serially(double *result, const double *a, const double *b,
                                   const size_t *lengths, size_t layers, enum ferry_type type) {
  for (size_t layer = 0, begin = 0; layer < layers; begin += lengths[layer++]) {
    long double ab = 0, aa = 0, bb = 0;
    for (size_t i = begin; i < begin + lengths[layer]; i++) {
      long double x = a[i], y = b[i];
      ab += x * y, aa += x * x, bb += y * y;
    }
    long double of_a = aa < 0x1p-511 ? 1 : 1 - ab / (2 * aa);
    long double of_b = bb < 0x1p-511 ? 1 : 1 - ab / (2 * bb);
    for (size_t i = begin; i < begin + lengths[layer]; i++)
      result[i] = round_to((double)(of_a * a[i] + of_b * b[i]), type);
  }
}

// NOLINTEND(clang-analyzer-security.ArrayBound)

// --- Arrays with guards on both sides ---

enum { GUARD_BYTES = 32, GUARD = 0x5a };

struct array {
  char *block, *data;
  size_t count, block_bytes;
  enum ferry_type type;
  int device;
};

// It starts `shift` elements after a multiple of 16 bytes. Without numbers it is all guard.
static inline struct array new_array(const double *numbers, size_t count, size_t shift,
                                     enum ferry_type type, int device) {
  size_t size = ferry_type_size(type), start = GUARD_BYTES + shift * size;
  size_t bytes = start + count * size + GUARD_BYTES;
  char *image = malloc(bytes), *block = omp_target_alloc(bytes, device);
  EXPECT(image && block);
  memset(image, GUARD, bytes);
  for (size_t i = 0; numbers && i < count; i++)
    encode(image + start + i * size, numbers[i], type);
  EXPECT_EQ(omp_target_memcpy(block, image, bytes, 0, 0, device, omp_get_initial_device()), 0);
  free(image);
  return (struct array){block, block + start, count, bytes, type, device};
}

// Checks the guards, frees the array, and returns the bytes of its elements.
static inline char *take_bytes(struct array array) {
  size_t start = array.data - array.block, bytes = array.count * ferry_type_size(array.type);
  char *image = malloc(array.block_bytes);
  EXPECT(image);
  EXPECT_EQ(omp_target_memcpy(image, array.block, array.block_bytes, 0, 0, omp_get_initial_device(),
                              array.device),
            0);
  omp_target_free(array.block, array.device);
  for (size_t i = 0; i < start; i++)
    EXPECT_EQ(image[i], GUARD);
  for (size_t i = start + bytes; i < array.block_bytes; i++)
    EXPECT_EQ(image[i], GUARD);
  return memmove(image, image + start, bytes);
}

// To within so many units in the last place of `scale`, or else exactly.
static inline void expect_numbers(const char *bytes, const double *expected, size_t count,
                                  enum ferry_type type, double units, double scale) {
  for (size_t i = 0; i < count; i++) {
    double actual = decode(bytes + i * ferry_type_size(type), type);
    if (is_same(actual, expected[i]) ||
        (units && fabs(actual - expected[i]) <=
                      units * unit_in_last_place(fmax(scale, fabs(expected[i])), type)))
      continue;
    fprintf(stderr, "element %zu is %a, not %a\n", i, actual, expected[i]);
    check_failed(__FILE__, __LINE__, "the reference's result");
  }
}

// Frees the array.
static inline void expect_array(struct array array, const double *expected) {
  char *bytes = take_bytes(array);
  expect_numbers(bytes, expected, array.count, array.type, 0, 0);
  free(bytes);
}

static inline void expect_unwritten(struct array array) {
  array.count = 0;
  free(take_bytes(array));
}

#endif
