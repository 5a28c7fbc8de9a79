// The loops that are timed in each language. All their arrays are present on the device.
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
