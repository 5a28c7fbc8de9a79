// Updates of a section with a stride, which GCC 12 cannot compile.
#include "program.h"

// The even elements go to the device and come back. The odd ones must stay as they are there.
void job_strided(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  for (size_t i = 0; i < n; i++)
    x[i] = i % 2 ? POISON : x_at(b, i);
  while (bench_repeat(b)) {
#pragma omp target update to(x[0 : n / 2 : 2])
    x[n - 2] = POISON;
#pragma omp target update from(x[0 : n / 2 : 2])
    bench_expect(b, "the last even element", x[n - 2], x_at(b, n - 2));
  }
  check_resident(b, x, sizeof *x, n, x_at);
  release(x);
}
