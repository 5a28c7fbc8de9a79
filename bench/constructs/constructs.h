// The constructs that are timed, which each language has in a file of the program's name. C++ uses
// C's file where it would be the same. Arrays are present on the device, except in transfers.
#ifndef BENCH_CONSTRUCTS_H
#define BENCH_CONSTRUCTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- loops

void loop_triad(size_t n, double *out, const double *x, const double *y, double factor);
void loop_scale(size_t n, float *out, const float *x, float factor);
void loop_stencil(int planes, int row, double *out, const double *in, double factor);
void loop_gemv(size_t rows, size_t columns, double *out, const double *matrix, const double *vector,
               double factor);

// These add to `start`.
double loop_sum(size_t n, const double *x, double start);
double loop_dot(size_t n, const double *x, const double *y, double start);
int64_t loop_count(size_t n, const int8_t *x, int8_t wanted, int64_t start);

float loop_max(size_t n, const float *x);

// ---- regions

void region_empty(void);
void region_team_local(size_t tiles, double *out, const double *in, double factor);
void region_dynamic(size_t n, double *y, const double *x);
void region_guided(size_t n, double *y, const double *x);
void region_chain(size_t links, size_t n, double *x);
void region_sum_min_max(size_t n, const double *x, double results[3]);
void region_histogram(size_t n, const double *x, int64_t *counts);

// ---- transfers

void map_eight(size_t n, double *out, double *const *in, double factor);
void map_tofrom(size_t n, double *x);
// Only `out` is present.
void map_alloc(size_t n, double *out, double *scratch, double value);
void update_to(size_t n, double *x);
void update_from(size_t n, double *x);

// ---- types

// X(name, the type of an element's parts, their number)
#define FOR_EACH_TYPE(X)                                                                           \
  X(i8, int8_t, 1)                                                                                 \
  X(i16, int16_t, 1) X(i32, int32_t, 1) X(i64, int64_t, 1) X(f32, float, 1) X(c64, double, 2)

// Both treat all parts alike.
#define DECLARE_TYPED(name, Part, parts)                                                           \
  void typed_add_##name(size_t n, void *out, const void *x, int addend);                           \
  double typed_sum_##name(size_t n, const void *x);
FOR_EACH_TYPE(DECLARE_TYPED)

// ---- Programs of one job, which not every compiler can build

void sums_through_heap(size_t n, double *out, double factor);

struct record;
void adopt_records(size_t n, struct record *records);
void increment_records(void);

void update_even_to(size_t n, double *x);
void update_even_from(size_t n, double *x);

#ifdef __cplusplus
}
#endif

#endif
