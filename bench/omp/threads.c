// Several host threads that offload to one device at once.
#include "program.h"

static double sum_from(double sum, const double *x, size_t n) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += x[i];
  return sum;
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
      right += sum_from(start, x, n) == start + expected;
    }
    bench_expect(b, "the number of right sums", right, HOST_THREADS * reductions);
  }
  release(x);
}
