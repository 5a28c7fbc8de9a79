// The cost of handing out iterations one at a time.
#include "program.h"

void job_dynamic(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  while (bench_repeat(b)) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (size_t i = 0; i < n; i++)
      y[i] += x[i];
  }
  check_resident(b, y, sizeof *y, n, dynamic_at);
  release(y);
  release(x);
}
