// The cost of handing out iterations as threads ask for them.
#include "program.h"

static void add_dynamic(double *y, const double *x, size_t n) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
  for (size_t i = 0; i < n; i++)
    y[i] += x[i];
}

static void add_guided(double *y, const double *x, size_t n) {
#pragma omp target teams distribute parallel for schedule(guided)
  for (size_t i = 0; i < n; i++)
    y[i] += x[i];
}

static void accumulate(struct bench *b, void (*add)(double *y, const double *x, size_t n)) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  while (bench_repeat(b))
    add(y, x, n);
  check_resident(b, y, sizeof *y, n, dynamic_at);
  release(y);
  release(x);
}

void job_dynamic(struct bench *b) { accumulate(b, add_dynamic); }
void job_guided(struct bench *b) { accumulate(b, add_guided); }
