// Reductions into several variables at once.
#include "program.h"

#include <float.h>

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
    bench_expect(b, "the minimum", least, spiked_at(b, n / 3));
    bench_expect(b, "the maximum", greatest, SPIKE);
  }
  release(x);
}

void job_histogram(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double expected = bench_total(b, n, in_first_bin_at);
  while (bench_repeat(b)) {
    int64_t bins[BINS] = {(int64_t)b->stamp}, total = 0;
#pragma omp target teams distribute parallel for reduction(+ : bins)
    for (size_t i = 0; i < n; i++)
      bins[(int)(x[i] * 64) % BINS]++;
    for (int bin = 0; bin < BINS; bin++)
      total += bins[bin];
    bench_expect(b, "the first bin", bins[0], b->stamp + expected);
    bench_expect(b, "the total", total, b->stamp + n);
  }
  release(x);
}
