// RUN: %compile -fopenmp-offload-mandatory && %t
// Reductions carry values of many sizes. Neither target has long double.
// The combiners take pointers, since Clang 22 miscompiles a mapped struct passed by value.
// The flag leaves out the host versions, which would need libatomic.
#include "offload.h"

#include <string.h>

enum { N = 2500, BINS = 37 };

typedef struct {
  double value;
  int index;
} Located;

static void keep_lesser(Located *a, const Located *b) {
  if (b->value < a->value || (b->value == a->value && b->index < a->index))
    *a = *b;
}

static void offer(Located *least, int i) { keep_lesser(least, &(Located){scramble(i) % 5000, i}); }
#pragma omp declare reduction(argmin:Located : keep_lesser(&omp_out, &omp_in))                     \
    initializer(omp_priv = omp_orig)

// Twelve bytes go through the shuffles as pieces of eight and four. A struct whose size is not a
// multiple of four cannot be tested: Clang 22's shuffle callback writes past the end of it.
typedef struct {
  int x, y, z;
} Triple;

static void add(Triple *a, const Triple *b) {
  *a = (Triple){a->x + b->x, a->y + b->y, a->z + b->z};
}
static void add_nth(Triple *sum, int i) { add(sum, &(Triple){1, i, -2 * i}); }
#pragma omp declare reduction(+ : Triple : add(&omp_out, &omp_in)) initializer(omp_priv = {0, 0, 0})

// Runs `update` on `x` for each `i`, serially, in a league and in a team, and compares `compared`.
#define CHECK_TYPE(Type, original, item, update, compared)                                         \
  do {                                                                                             \
    __typeof__(Type) x = original, start = original;                                               \
    for (int i = 0; i < N; i++)                                                                    \
      update;                                                                                      \
    __typeof__(compared) expected;                                                                 \
    memcpy(&expected, &(compared), sizeof expected);                                               \
                                                                                                   \
    CASE("%s in a league", #Type);                                                                 \
    memcpy(&x, &start, sizeof x);                                                                  \
    OMP(target teams distribute parallel for num_teams(7) reduction(item) map(x))                  \
    for (int i = 0; i < N; i++)                                                                    \
      update;                                                                                      \
    EXPECT(same_bytes(&(compared), &expected, sizeof expected));                                   \
                                                                                                   \
    CASE("%s in a team", #Type);                                                                   \
    memcpy(&x, &start, sizeof x);                                                                  \
    OMP(target parallel for num_threads(WARP_SIZE + 11) reduction(item) map(x))                    \
    for (int i = 0; i < N; i++)                                                                    \
      update;                                                                                      \
    EXPECT(same_bytes(&(compared), &expected, sizeof expected));                                   \
  } while (0)

static bool same_bytes(const void *a, const void *b, size_t size) { return !memcmp(a, b, size); }

int main(void) {
  CHECK_TYPE(unsigned char, 3, + : x, x += scramble(i), x);
  CHECK_TYPE(short, -3, ^ : x, x ^= scramble(i), x);
  CHECK_TYPE(float, 0.5f, + : x, x += i % 16, x);
  CHECK_TYPE(float _Complex, 1, + : x, x += __builtin_complex(1.0f, i % 16 * 1.0f), x);
  CHECK_TYPE(double _Complex, 1, + : x, x += __builtin_complex(0.5 * i, -2.0 * i), x);
  CHECK_TYPE(Located, ((Located){1e9, -1}), argmin : x, offer(&x, i), x.index);
  CHECK_TYPE(Triple, ((Triple){1, 2, 3}), + : x, add_nth(&x, i), x);
  CHECK_TYPE(long[BINS], {4}, + : x, x[scramble(i) % BINS] += i, x);
  CHECK_TYPE(int[BINS], {4}, + : x [2:5], x[2 + scramble(i) % 5] += i, x);
  return verdict();
}
