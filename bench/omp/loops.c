// Loops over resident arrays.
#include "program.h"

void job_triad(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  double *out = resident_poison(n * sizeof(double));
  while (bench_repeat(b))
    loop_triad(n, out, x, y, b->stamp);
  check_resident(b, out, sizeof *out, n, triad_at);
  release(out);
  release(y);
  release(x);
}

void job_scale(struct bench *b) {
  size_t n = b->n;
  float *x = resident_floats(SERIES_X, n);
  float *out = resident_poison(n * sizeof(float));
  while (bench_repeat(b))
    loop_scale(n, out, x, (float)b->stamp);
  check_resident(b, out, sizeof *out, n, scale_at);
  release(out);
  release(x);
}

void job_stencil(struct bench *b) {
  size_t points = b->n * b->width * b->width;
  double *in = resident_doubles(SERIES_X, points);
  double *out = resident_poison(points * sizeof(double));
  while (bench_repeat(b))
    loop_stencil((int)b->n, (int)b->width, out, in, b->stamp);
  check_resident(b, out, sizeof *out, points, stencil_at);
  release(out);
  release(in);
}

void job_gemv(struct bench *b) {
  size_t rows = b->n, columns = b->width;
  double *matrix = resident_doubles(SERIES_X, rows * columns);
  double *vector = resident_doubles(SERIES_Y, columns);
  double *out = resident_poison(rows * sizeof(double));
  while (bench_repeat(b))
    loop_gemv(rows, columns, out, matrix, vector, b->stamp);
  check_resident(b, out, sizeof *out, rows, gemv_at);
  release(out);
  release(vector);
  release(matrix);
}

void job_sum(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double expected = bench_total(b, n, x_at);
  while (bench_repeat(b))
    bench_expect(b, "the sum", loop_sum(n, x, b->stamp), b->stamp + expected);
  release(x);
}

void job_dot(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  double expected = bench_total(b, n, dot_at);
  while (bench_repeat(b))
    bench_expect(b, "the dot product", loop_dot(n, x, y, b->stamp), b->stamp + expected);
  release(y);
  release(x);
}

void job_max(struct bench *b) {
  size_t n = b->n;
  float *x = resident_floats(SERIES_SPIKED, n);
  while (bench_repeat(b))
    bench_expect(b, "the maximum", loop_max(n, x), SPIKE);
  release(x);
}

void job_count(struct bench *b) {
  size_t n = b->n;
  int8_t *x = resident(n);
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    x[i] = (int8_t)bin_of(i);
  double expected = bench_total(b, n, in_first_bin_at);
  while (bench_repeat(b))
    bench_expect(b, "the count", loop_count(n, x, 0, (int64_t)b->stamp), b->stamp + expected);
  release(x);
}

void job_threads(struct bench *b) {
  size_t reductions = b->n, n = b->width;
  double *x = resident_doubles(SERIES_X, n);
  double expected = bench_total(b, n, x_at);
  while (bench_repeat(b)) {
    size_t right = 0;
#pragma omp parallel num_threads(HOST_THREADS) reduction(+ : right)
    for (size_t k = 0; k < reductions; k++) {
      // Distinct, so that a result delivered to the wrong thread shows.
      double start = b->stamp + k * HOST_THREADS + omp_get_thread_num();
      right += loop_sum(n, x, start) == start + expected;
    }
    bench_expect(b, "the number of right sums", right, HOST_THREADS * reductions);
  }
  release(x);
}
