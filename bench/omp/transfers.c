// Kernels that map their own data on every call.
#include "program.h"

void job_map_eight(struct bench *b) {
  size_t n = b->n;
  double *in[MAPPED_INPUTS];
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    in[k] = part_of_x(k, n);
  double *p = in[0], *q = in[1], *r = in[2], *s = in[3], *t = in[4], *u = in[5], *v = in[6];
  double *out = bench_array(b, n, bench_poison);
  while (bench_repeat(b)) {
    double factor = b->stamp;
#pragma omp target teams distribute parallel for map(to : p[0 : n], q[0 : n], r[0 : n], s[0 : n])  \
    map(to : t[0 : n], u[0 : n], v[0 : n]) map(from : out[0 : n])
    for (size_t i = 0; i < n; i++)
      out[i] = factor * (p[i] + q[i] + r[i] + s[i] + t[i] + u[i] + v[i]);
  }
  bench_check(b, out, sizeof *out, n, eight_at);
  free(out);
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    free(in[k]);
}

void job_map_tofrom(struct bench *b) {
  size_t n = b->n;
  double *x = bench_array(b, n, x_at);
  while (bench_repeat(b)) {
#pragma omp target teams distribute parallel for map(tofrom : x[0 : n])
    for (size_t i = 0; i < n; i++)
      x[i] += 1;
  }
  bench_check(b, x, sizeof *x, n, incremented_at);
  free(x);
}

// The kernel touches only the two ends of its scratch array, so the time is the allocation's.
void job_map_alloc(struct bench *b) {
  size_t n = b->n;
  double *scratch = bench_alloc(n * sizeof(double));
  double *out = resident_poison(sizeof(double));
  while (bench_repeat(b)) {
    double value = b->stamp;
#pragma omp target map(alloc : scratch[0 : n])
    *out = sum_through_ends(scratch, n, value);
  }
  check_resident(b, out, sizeof *out, 1, ends_at);
  release(out);
  free(scratch);
}
