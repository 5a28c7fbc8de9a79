// Loops that are bound by memory bandwidth once they are large.
#include "program.h"

void job_triad(struct bench *b) {
  size_t n = b->n;
  double *x = resident_doubles(SERIES_X, n);
  double *y = resident_doubles(SERIES_Y, n);
  double *out = resident_poison(n * sizeof(double));
  while (bench_repeat(b)) {
    double factor = b->stamp;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < n; i++)
      out[i] = x[i] + factor * y[i];
  }
  check_resident(b, out, sizeof *out, n, triad_at);
  release(out);
  release(y);
  release(x);
}

void job_scale(struct bench *b) {
  size_t n = b->n;
  float *x = resident_floats(SERIES_X, n);
  float *out = resident_poison(n * sizeof(float));
  while (bench_repeat(b)) {
    float factor = b->stamp;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < n; i++)
      out[i] = factor * x[i];
  }
  check_resident(b, out, sizeof *out, n, scale_at);
  release(out);
  release(x);
}

void job_stencil(struct bench *b) {
  int planes = b->n, row = b->width, plane = row * row;
  size_t points = b->n * plane;
  double *in = resident_doubles(SERIES_X, points);
  double *out = resident_poison(points * sizeof(double));
  while (bench_repeat(b)) {
    double factor = b->stamp;
#pragma omp target teams distribute parallel for collapse(3)
    for (int z = 1; z < planes - 1; z++)
      for (int y = 1; y < row - 1; y++)
        for (int x = 1; x < row - 1; x++) {
          int i = z * plane + y * row + x;
          out[i] = factor * (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - plane] +
                             in[i + plane]);
        }
  }
  check_resident(b, out, sizeof *out, points, stencil_at);
  release(out);
  release(in);
}
