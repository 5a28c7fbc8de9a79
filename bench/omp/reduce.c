// Reductions over a whole league, with the result on the host.
#include "program.h"

#include <float.h>

void job_sum(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double expected = bench_total(b, n, x_at);
  while (bench_repeat(b)) {
    double sum = b->stamp;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
      sum += x[i];
    bench_expect(b, "the sum", sum, b->stamp + expected);
  }
  release(x);
}

void job_dot(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  double expected = bench_total(b, n, dot_at);
  while (bench_repeat(b)) {
    double dot = b->stamp;
#pragma omp target teams distribute parallel for reduction(+ : dot)
    for (size_t i = 0; i < n; i++)
      dot += x[i] * y[i];
    bench_expect(b, "the dot product", dot, b->stamp + expected);
  }
  release(y);
  release(x);
}

void job_max(struct bench *b) {
  size_t n = b->n;
  float *x = resident_floats(SERIES_SPIKED, n);
  while (bench_repeat(b)) {
    float greatest = -FLT_MAX;
#pragma omp target teams distribute parallel for reduction(max : greatest)
    for (size_t i = 0; i < n; i++)
      greatest = x[i] > greatest ? x[i] : greatest;
    bench_expect(b, "the maximum", greatest, SPIKE);
  }
  release(x);
}

void job_sum_min_max(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_SPIKED, n);
  double expected = bench_total(b, n, spiked_at);
  while (bench_repeat(b)) {
    double sum = b->stamp, least = DBL_MAX, greatest = -DBL_MAX;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(min : least)         \
    reduction(max : greatest)
    for (size_t i = 0; i < n; i++) {
      sum += x[i];
      least = x[i] < least ? x[i] : least;
      greatest = x[i] > greatest ? x[i] : greatest;
    }
    bench_expect(b, "the sum", sum, b->stamp + expected);
    bench_expect(b, "the minimum", least, -SPIKE);
    bench_expect(b, "the maximum", greatest, SPIKE);
  }
  release(x);
}
