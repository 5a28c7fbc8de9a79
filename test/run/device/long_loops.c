// RUN: %compile && %t
// Loops that outgrow any device, and so get their kernel's variant wherever that is allowed.
#include "offload.h"

// Lengths with every remainder that unrolling can leave.
static const int LENGTHS[] = {1, 300007, 600011, 1200007};
enum { MOST = 1200007 };

static int *numbers(int count) {
  int *array = calloc(count, sizeof *array);
  for (int i = 0; i < count; i++)
    array[i] = (int)(scramble(i) % 1000);
  return array;
}

// What `out` gets is read back through `in`, if they are one.
static void store_then_load(int *out, const int *in, int *seen, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) {
    int before = in[i];
    out[i] = before + 1;
    seen[i] = in[i] - before;
  }
}

static void check_aliases(int count) {
  int *a = numbers(count), *b = numbers(count), *seen = numbers(count);
  for (int aliased = 0; aliased < 2; aliased++) {
    CASE("%d iterations, aliased: %d", count, aliased);
#pragma omp target data map(to : a[0 : count], b[0 : count]) map(from : seen[0 : count])
    store_then_load(a, aliased ? a : b, seen, count);
    for (int i = 0; i < count; i++)
      EXPECT_EQ(seen[i], aliased);
  }
  free(a), free(b), free(seen);
}

// Two host arrays that have one storage on the device.
static void check_associated_aliases(void) {
  CASE("associated aliases");
  int *a = numbers(MOST), *b = numbers(MOST), *seen = numbers(MOST);
  void *storage = omp_target_alloc(MOST * sizeof *a, 0);
  EXPECT_EQ(omp_target_associate_ptr(a, storage, MOST * sizeof *a, 0, 0), 0);
  EXPECT_EQ(omp_target_associate_ptr(b, storage, MOST * sizeof *a, 0, 0), 0);
#pragma omp target data map(always, to : a[0 : MOST]) map(from : seen[0 : MOST])
  store_then_load(a, b, seen, MOST);
  for (int i = 0; i < MOST; i++)
    EXPECT_EQ(seen[i], 1);
  omp_target_disassociate_ptr(a, 0);
  omp_target_disassociate_ptr(b, 0);
  omp_target_free(storage, 0);
  free(a), free(b), free(seen);
}

// The body's own division has operands that the loop's count does not bound.
#define DEFINE_CHECK_COLLAPSE(T)                                                                   \
  static void check_collapse_##T(T planes, T rows, T columns, long divisor) {                      \
    CASE("collapse over " #T);                                                                     \
    long sum = 0, expected = 0;                                                                    \
    for (T z = 1; z < planes; z++)                                                                 \
      for (T y = rows; y > 0; y--)                                                                 \
        for (T x = 2; x < columns; x += 3)                                                         \
          expected += ((long)z << 33 | y << 10 | x) / divisor * (long)(x + 1);                     \
    OMP(target teams distribute parallel for collapse(3) reduction(+ : sum))                       \
    for (T z = 1; z < planes; z++)                                                                 \
      for (T y = rows; y > 0; y--)                                                                 \
        for (T x = 2; x < columns; x += 3)                                                         \
          sum += ((long)z << 33 | y << 10 | x) / divisor * (long)(x + 1);                          \
    EXPECT_EQ(sum, expected);                                                                      \
  }
DEFINE_CHECK_COLLAPSE(int)
DEFINE_CHECK_COLLAPSE(size_t)

static void check_reductions(int count) {
  CASE("reductions of %d", count);
  int *x = numbers(count);
  long expected = 0, wide = 7, limited = 7;
  for (int i = 0; i < count; i++)
    expected += x[i];
#pragma omp target teams distribute parallel for map(to : x[0 : count]) reduction(+ : wide)
  for (int i = 0; i < count; i++)
    wide += x[i];
#pragma omp target teams distribute parallel for map(to : x[0 : count]) reduction(+ : limited)     \
    thread_limit(128)
  for (unsigned i = 0; i < (unsigned)count; i++)
    limited += x[i];
  EXPECT_EQ(wide, expected + 7);
  EXPECT_EQ(limited, expected + 7);
  free(x);
}

// Each thread counts itself once, without asking the runtime.
static void check_thread_limit(void) {
  CASE("thread_limit holds");
  int threads = 0, once = 1;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(128) firstprivate(once) \
    reduction(+ : threads)
  for (int i = 0; i < MOST; i++) {
    threads += once;
    once = 0;
  }
  EXPECT_EQ(threads, 3 * 128);
}

static void check_inner_regions(int rows, int columns) {
  CASE("%d rows of %d", rows, columns);
  int *x = numbers(rows * columns), *sums = numbers(rows), *threads = numbers(rows);
#pragma omp target teams distribute map(to : x[0 : rows * columns]) map(from : sums[0 : rows])
  for (int row = 0; row < rows; row++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int column = 0; column < columns; column++)
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it loses track of the product.
      sum += x[row * columns + column];
    sums[row] = sum;
  }
#pragma omp target teams distribute map(from : threads[0 : rows])
  for (int row = 0; row < rows; row++) {
    int count = 0;
#pragma omp parallel num_threads(90) reduction(+ : count)
    count++;
    threads[row] = count;
  }
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++)
      sums[row] -= x[row * columns + column];
    EXPECT_EQ(sums[row], 0);
    EXPECT_EQ(threads[row], 90);
  }
  free(x), free(sums), free(threads);
}

// The simulator would take hours over a team for each of 2^32 iterations.
static void check_empty(int end) {
  CASE("loops that end before they start");
  int runs = 0;
#pragma omp target teams distribute parallel for map(tofrom : runs)
  for (int i = 1; i < end; i++)
    runs = 1;
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : runs)
  for (int y = 1; y < end; y++)
    for (int x = 0; x < 400; x++)
      runs = 1;
  EXPECT_EQ(runs, 0);
}

int main(void) {
  check_empty(0);
  for (int i = 0; i < COUNT(LENGTHS); i++) {
    check_aliases(LENGTHS[i]);
    check_reductions(LENGTHS[i]);
  }
  check_associated_aliases();
  check_collapse_int(71, 83, 311, -5);
  check_collapse_size_t(71, 83, 311, (1L << 32) + 3);
  check_thread_limit();
  check_inner_regions(4501, 67);
  return verdict();
}
