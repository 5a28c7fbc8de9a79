#include "../problems.h"
#include "constructs.h"

void map_eight(size_t n, double *out, double *const *in, double factor) {
  double *p = in[0], *q = in[1], *r = in[2], *s = in[3], *t = in[4], *u = in[5], *v = in[6];
#pragma omp target teams distribute parallel for map(to : p[0 : n], q[0 : n], r[0 : n], s[0 : n])  \
    map(to : t[0 : n], u[0 : n], v[0 : n]) map(from : out[0 : n])
  for (size_t i = 0; i < n; i++)
    out[i] = factor * (p[i] + q[i] + r[i] + s[i] + t[i] + u[i] + v[i]);
}

void map_tofrom(size_t n, double *x) {
#pragma omp target teams distribute parallel for map(tofrom : x[0 : n])
  for (size_t i = 0; i < n; i++)
    x[i] += 1;
}

void map_alloc(size_t n, double *out, double *scratch, double value) {
#pragma omp target map(alloc : scratch[0 : n])
  *out = sum_through_ends(scratch, n, value);
}

void update_to(size_t n, double *x) {
#pragma omp target update to(x[0 : n])
}

void update_from(size_t n, double *x) {
#pragma omp target update from(x[0 : n])
}
