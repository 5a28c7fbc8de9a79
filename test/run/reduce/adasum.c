// Adasum's pair step follows its formula, on the device and with every subset of the host's
// instructions. Its bits do not depend on where the arrays lie.
// REQUIRES: O2 || sim && amdgcn
// RUN: %compile -I%root/lib -lferry-reduce -lm && %t
#include "reduction.h"

#include <reduce/adasum.h>

static int device;
static unsigned features;

static void pair(char *result, const char *a, const char *b, const size_t *lengths, size_t layers,
                 size_t count, enum ferry_type type) {
  if (features == __ferry_cpu_features()) {
    EXPECT_EQ(ferry_adasum_pair(result, a, b, lengths, layers, type, device), FERRY_SUCCESS);
    return;
  }
  struct adasum adasum;
  EXPECT_EQ(__ferry_adasum_open(&adasum, lengths, layers, type, device), FERRY_SUCCESS);
  adasum.cpu_features = features;
  __ferry_adasum_step(&adasum, result, a, b, (struct span){0, count * ferry_type_size(type)});
  __ferry_adasum_close(&adasum);
}

// Runs with aligned arrays, with shifted ones, and in place of each operand.
static char *pair_everywhere(const double *a, const double *b, const size_t *lengths, size_t layers,
                             size_t count, enum ferry_type type) {
  char *first = NULL;
  for (int run = 0; run < 4; run++) {
    struct array x = new_array(a, count, run == 1, type, device);
    struct array y = new_array(b, count, run == 1 ? 3 : 0, type, device);
    struct array result = run == 2 ? x : run == 3 ? y : new_array(NULL, count, run, type, device);
    pair(result.data, x.data, y.data, lengths, layers, count, type);
    if (run != 2)
      expect_array(x, a);
    if (run != 3)
      expect_array(y, b);
    char *bytes = take_bytes(result);
    if (first) {
      EXPECT(memcmp(first, bytes, count * ferry_type_size(type)) == 0);
      free(bytes);
    } else {
      first = bytes;
    }
  }
  return first;
}

static void check_random(const size_t *lengths, size_t layers, enum ferry_type type) {
  CASE("device %d, features %u, type %d, %zu layers", device, features, type, layers);
  size_t count = 0;
  for (size_t i = 0; i < layers; i++)
    count += lengths[i];
  double *a = random_numbers(count, type), *b = random_numbers(count, type);
  // Each layer leans its own way, so that one with another's coefficients shows.
  for (size_t layer = 0, i = 0; layer < layers; layer++)
    for (size_t end = i + lengths[layer]; i < end; i++)
      b[i] = round_to(b[i] + a[i] * ((double)(layer % 5) - 1.5) / 2, type);
  double *expected = new_numbers(count);
  adasum_serially(expected, a, b, lengths, layers, type);
  char *bytes = pair_everywhere(a, b, lengths, layers, count, type);
  // In double, the rounding of the products shows too, where the two terms cancel.
  expect_numbers(bytes, expected, count, type, type == FERRY_DOUBLE ? 64 : 1,
                 type == FERRY_DOUBLE ? 2 : 0x1p-20);
  free(bytes), free(a), free(b), free(expected);
}

static void check_exact(enum ferry_type type) {
  CASE("device %d, features %u, type %d, exact", device, features, type);
  // Orthogonal, equal, opposite, a of 0, both 0, and squares beyond half's range.
  static const size_t lengths[] = {2, 2, 2, 2, 1, 2};
  static const double a[] = {1, 2, 3, 5, 1, 2, 0, 0, 0, 32768, 1024};
  static const double b[] = {4, -2, 3, 5, -1, -2, 7, 9, 0, 32768, 1024};
  static const double expected[] = {5, 0, 3, 5, 0, 0, 7, 9, 0, 32768, 1024};
  char *bytes = pair_everywhere(a, b, lengths, COUNT(lengths), COUNT(a), type);
  expect_numbers(bytes, expected, COUNT(a), type, 0, 0);
  free(bytes);
}

static void check_extremes(void) {
  CASE("device %d, features %u, extremes", device, features);
  // Squared norms on both sides of 2^-511, and a NaN that stays in its layer.
  static const double a[] = {0x1p-256, 0x1p-255, NAN, 1, 3}, b[] = {0x1p-256, 0x1p-255, 1, 1, 3};
  char *bytes = pair_everywhere(a, b, (size_t[]){1, 1, 2, 1}, 4, COUNT(a), FERRY_DOUBLE);
  expect_numbers(bytes, (double[]){0x1p-255, 0x1p-255, NAN, NAN, 3}, COUNT(a), FERRY_DOUBLE, 0, 0);
  free(bytes);
  // The coefficient of a is beyond float's range.
  bytes =
      pair_everywhere((double[]){0x1p-100}, (double[]){0x1p100}, (size_t[]){1}, 1, 1, FERRY_FLOAT);
  expect_numbers(bytes, (double[]){0x1p99}, 1, FERRY_FLOAT, 0, 0);
  free(bytes);
}

static void check_all(void) {
  size_t many[40];
  for (int t = 0; t < COUNT(TYPES); t++) {
    for (int i = 0; i < COUNT(many); i++)
      many[i] = i % 7 ? 8 + random_below(90) : 0;
    check_random(many, COUNT(many), TYPES[t]);
    for (int i = 0; i < COUNT(many); i++)
      many[i] = i == 30 ? 9000 : 8 + random_below(90);
    check_random(many, 30, TYPES[t]);
    check_random(many, COUNT(many), TYPES[t]);
    check_random((size_t[]){13, 9001, 0, 4100}, 4, TYPES[t]);
    check_random((size_t[]){4096}, 1, TYPES[t]);
    check_random(NULL, 0, TYPES[t]);
    check_exact(TYPES[t]);
  }
  check_extremes();
}

static void check_errors(void) {
  enum { N = 16 };
  CASE("errors");
  static float on_host[N];
  struct array result = new_array(NULL, N, 0, FERRY_FLOAT, 0);
  struct array operand = new_array(NULL, N, 0, FERRY_FLOAT, 0);
  char *to = result.data, *a = operand.data;
  size_t lengths[] = {N / 2, SIZE_MAX};
  EXPECT_EQ(ferry_adasum_pair(to, a, a, lengths, 1, FERRY_E5M2, 0), FERRY_BAD_TYPE);
  EXPECT_EQ(ferry_adasum_pair(to, a, NULL, lengths, 1, FERRY_FLOAT, 0), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_adasum_pair(to, a, a, NULL, 1, FERRY_FLOAT, 0), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_adasum_pair(to, a, a, lengths, 2, FERRY_FLOAT, 0), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_adasum_pair(to, to + 4, a, lengths, 1, FERRY_FLOAT, 0), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_adasum_pair(to, a, a, lengths, 1, FERRY_FLOAT, 99), FERRY_BAD_DEVICE);
  if (ferry_check_device_array(on_host, N, sizeof(float), 0))
    EXPECT_EQ(ferry_adasum_pair(to, on_host, a, lengths, 1, FERRY_FLOAT, 0),
              FERRY_NOT_DEVICE_MEMORY);
  expect_unwritten(result), expect_unwritten(operand);
}

int main(void) {
  unsigned present = features = __ferry_cpu_features();
  check_all();
  // More tiles than a team has threads.
  check_random((size_t[]){3, 150001}, 2, FERRY_DOUBLE);
  check_errors();
  device = omp_get_initial_device();
  for (features = 0; features <= present; features++)
    if (!(features & ~present))
      check_all();
  return verdict();
}
