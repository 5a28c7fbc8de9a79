// Transfers between pageable host memory and data that stays mapped.
#include "program.h"

void job_update_from(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  bench_fill(b, x, n, bench_poison);
  while (bench_repeat(b)) {
    x[n - 1] = POISON;
#pragma omp target update from(x[0 : n])
    bench_expect(b, "the last element", x[n - 1], x_at(b, n - 1));
  }
  bench_check(b, x, sizeof *x, n, x_at);
  release(x);
}

void job_update_to(struct bench *b) {
  size_t n = b->n;
  double *x = resident_poison(n * sizeof(double));
  bench_fill(b, x, n, x_at);
  while (bench_repeat(b)) {
    x[n - 1] = b->stamp;
#pragma omp target update to(x[0 : n])
  }
  check_resident(b, x, sizeof *x, n, stamped_at);
  release(x);
}
