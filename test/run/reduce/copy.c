// Reduce-copy gives the serial result, and the same bits for every unroll factor and alignment.
// REQUIRES: O2 || sim && nvptx
// RUN: %compile -I%root/lib -lferry-reduce -lm && %t
#include "reduction.h"

#include <reduce/copy.h>

enum { MOST = 9 };
enum layout { ALIKE, MIXED, IN_PLACE, LAYOUTS };

static void add_special_values(double *numbers, size_t count, enum ferry_type type) {
  double huge = round_to(type == FERRY_HALF     ? 65504
                         : type == FERRY_DOUBLE ? DBL_MAX
                                                : 3.38e38,
                         type);
  double tiny = unit_in_last_place(0, type);
  double values[] = {0, -0.0, 0, -0.0, INFINITY, -INFINITY, NAN, huge, -huge, tiny, -3 * tiny};
  for (size_t i = 0; i < count; i++)
    numbers[i] = values[random_below(COUNT(values))];
}

static char *reduce(const double *numbers, int sources, int destinations, size_t count,
                    enum ferry_type type, enum ferry_reduction reduction, enum layout layout,
                    int unroll, int device) {
  struct array from[MOST], to[MOST];
  const void *from_list[MOST];
  void *to_list[MOST];
  size_t shift = random_below(8);
  EXPECT(sources > 0 && sources <= MOST && destinations > 0 && destinations <= MOST);
  for (int i = 0; i < sources; i++) {
    from[i] = new_array(numbers + i * count, count, layout == MIXED ? random_below(8) : shift, type,
                        device);
    from_list[i] = from[i].data;
  }
  for (int i = 0; i < destinations; i++) {
    to[i] = layout == IN_PLACE && i == 0
                ? from[sources - 1]
                : new_array(NULL, count, layout == MIXED ? random_below(8) : shift, type, device);
    to_list[i] = to[i].data;
  }
  EXPECT_EQ(ferry_reduce_copy_unrolled(to_list, destinations, from_list, sources, count, type,
                                       reduction, unroll, device),
            FERRY_SUCCESS);
  for (int i = 0; i < sources - (layout == IN_PLACE); i++)
    expect_array(from[i], numbers + i * count);
  char *first = take_bytes(to[0]);
  for (int i = 1; i < destinations; i++) {
    char *other = take_bytes(to[i]);
    EXPECT(memcmp(first, other, count * ferry_type_size(type)) == 0);
    free(other);
  }
  return first;
}

static void check(int sources, size_t count, enum ferry_type type, enum ferry_reduction reduction,
                  bool is_special, int device) {
  double *numbers = random_numbers(sources * count, type), *expected = new_numbers(count);
  if (is_special)
    add_special_values(numbers, sources * count, type);
  for (size_t i = 0; i < count; i++)
    expected[i] = reduce_serially(numbers + i, count, sources, type, reduction);
  char *first = NULL;
  for (int unroll = 1, layout = random_below(LAYOUTS); unroll <= 4; unroll *= 2, layout++) {
    CASE("device %d, type %d, reduction %d, %d sources of %zu, unroll %d, layout %d", device, type,
         reduction, sources, count, unroll, layout % LAYOUTS);
    char *bytes = reduce(numbers, sources, 1 + random_below(3), count, type, reduction,
                         layout % LAYOUTS, unroll, device);
    if (first) {
      EXPECT(memcmp(first, bytes, count * ferry_type_size(type)) == 0);
      free(bytes);
    } else {
      expect_numbers(first = bytes, expected, count, type, 0, 0);
    }
  }
  free(first), free(numbers), free(expected);
}

static void check_errors(void) {
  enum { N = 64 };
  CASE("errors");
  static float on_host[N];
  struct array to = new_array(NULL, N, 0, FERRY_FLOAT, 0), from = new_array(NULL, N, 0, to.type, 0);
  void *good[] = {to.data};
  const void *sources[] = {from.data, NULL};
  enum ferry_reduction sum = FERRY_REDUCE_SUM;
#define WITH_SOURCE(source, count, type)                                                           \
  ferry_reduce_copy(good, 1, (const void *[]){from.data, source}, 2, count, type, sum, 0)
  EXPECT_EQ(WITH_SOURCE(from.data, N, FERRY_INT32), FERRY_BAD_TYPE);
  EXPECT_EQ(WITH_SOURCE(NULL, N, FERRY_FLOAT), FERRY_NULL_POINTER);
  EXPECT_EQ(WITH_SOURCE(from.data + 2, 4, FERRY_FLOAT), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(WITH_SOURCE(to.data + 4, 4, FERRY_FLOAT), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(WITH_SOURCE(from.data, SIZE_MAX / 4, FERRY_FLOAT), FERRY_BAD_ARGUMENT);
  if (ferry_check_device_array(on_host, N, sizeof(float), 0))
    EXPECT_EQ(WITH_SOURCE(on_host, N, FERRY_FLOAT), FERRY_NOT_DEVICE_MEMORY);
  EXPECT_EQ(ferry_reduce_copy(good, 1, NULL, 1, N, to.type, sum, 0), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_reduce_copy(good, 1, sources, 0, N, to.type, sum, 0), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_reduce_copy(good, 1, sources, 1, N, to.type, sum + 3, 0), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_reduce_copy(good, 1, sources, 1, N, to.type, sum, 99), FERRY_BAD_DEVICE);
  EXPECT_EQ(ferry_reduce_copy_unrolled(good, 1, sources, 1, N, to.type, sum, 3, 0),
            FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_reduce_copy(good, 1, sources, 2, 0, to.type, sum, 0), FERRY_SUCCESS);
  expect_unwritten(to), expect_unwritten(from);
}

static void check_table(void) {
  CASE("table");
  EXPECT_EQ(__ferry_unroll_for("gfx908:xnack-", 120), 2);
  EXPECT_EQ(__ferry_unroll_for("gfx942", 304), 2);
  EXPECT_EQ(__ferry_unroll_for("gfx942", 80), 4);
  EXPECT_EQ(__ferry_unroll_for("gfx90", 120), 4);
  EXPECT_EQ(ferry_reduce_copy_unroll(0),
            __ferry_unroll_for(ferry_device_target(0), ferry_device_processors(0)));
  EXPECT_EQ(ferry_reduce_copy_unroll(99), 0);
}

int main(void) {
  // With a head and a tail, this still has a whole tile of the largest kind.
  enum { LONG_BYTES = 17000 };
  static const int source_counts[] = {1, 2, 3, 8, MOST};
  for (int t = 0; t < COUNT(TYPES); t++)
    for (int reduction = FERRY_REDUCE_SUM; reduction <= FERRY_REDUCE_MAX; reduction++) {
      size_t count = LONG_BYTES / ferry_type_size(TYPES[t]);
      for (int s = 0; s < COUNT(source_counts); s++) {
        check(source_counts[s], count + random_below(8), TYPES[t], reduction, false, 0);
        check(source_counts[s], random_below(20), TYPES[t], reduction, false, 0);
      }
      check(2, count, TYPES[t], reduction, true, 0);
      check(3, count, TYPES[t], reduction, true, 0);
      check(3, 301, TYPES[t], reduction, true, omp_get_initial_device());
      check(4, 301, TYPES[t], reduction, false, omp_get_initial_device());
    }
  check_errors();
  check_table();
  return verdict();
}
