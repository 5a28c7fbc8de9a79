// Kernels that map their own data on every call, and updates of data that stays mapped.
#include "program.h"

void job_map_eight(struct bench *b) {
  size_t n = b->n;
  double *in[MAPPED_INPUTS];
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    in[k] = part_of_x(k, n);
  double *out = bench_array(b, n, bench_poison);
  while (bench_repeat(b))
    map_eight(n, out, in, b->stamp);
  bench_check(b, out, sizeof *out, n, eight_at);
  free(out);
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    free(in[k]);
}

void job_map_tofrom(struct bench *b) {
  size_t n = b->n;
  double *x = bench_array(b, n, x_at);
  while (bench_repeat(b))
    map_tofrom(n, x);
  bench_check(b, x, sizeof *x, n, incremented_at);
  free(x);
}

void job_threads_map(struct bench *b) {
  size_t n = b->width;
  double *x = bench_array(b, HOST_THREADS * n, x_at);
  while (bench_repeat(b)) {
#pragma omp parallel for num_threads(HOST_THREADS)
    for (size_t member = 0; member < HOST_THREADS; member++)
      for (size_t k = 0; k < b->n; k++)
        map_tofrom(n, x + member * n);
  }
  bench_check(b, x, sizeof *x, HOST_THREADS * n, incremented_n_times_at);
  free(x);
}

// The kernel touches only the two ends of its scratch array, so the time is the allocation's.
void job_map_alloc(struct bench *b) {
  size_t n = b->n;
  double *scratch = bench_alloc(n * sizeof(double));
  double *out = resident_poison(sizeof(double));
  while (bench_repeat(b))
    map_alloc(n, out, scratch, b->stamp);
  check_resident(b, out, sizeof *out, 1, ends_at);
  release(out);
  free(scratch);
}

void job_update_from(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  bench_fill(b, x, n, bench_poison);
  while (bench_repeat(b)) {
    x[n - 1] = POISON;
    update_from(n, x);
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
    update_to(n, x);
  }
  check_resident(b, x, sizeof *x, n, stamped_at);
  release(x);
}
