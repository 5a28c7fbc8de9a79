#include "forall.h"

#include <float.h>

void loop_triad(size_t n, double *out, const double *x, const double *y, double factor) {
  for_all(n, [=](size_t i) { out[i] = x[i] + factor * y[i]; });
}

void loop_scale(size_t n, float *out, const float *x, float factor) {
  for_all(n, [=](size_t i) { out[i] = factor * x[i]; });
}

void loop_stencil(int planes, int row, double *out, const double *in, double factor) {
  int inner = row - 2, plane = row * row;
  for_all(planes > 2 ? (planes - 2) * inner * inner : 0, [=](int k) {
    int i = (k / (inner * inner) + 1) * plane + (k / inner % inner + 1) * row + k % inner + 1;
    out[i] = factor *
             (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - plane] + in[i + plane]);
  });
}

void loop_gemv(size_t rows, size_t columns, double *out, const double *matrix, const double *vector,
               double factor) {
  auto term = [=](size_t i, size_t j) { return matrix[i * columns + j] * vector[j]; };
#pragma omp target teams distribute
  for (size_t i = 0; i < rows; i++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t j = 0; j < columns; j++)
      sum += term(i, j);
    out[i] = factor * sum;
  }
}

double loop_sum(size_t n, const double *x, double start) {
  return add_all(n, start, [=](size_t i) { return x[i]; });
}

double loop_dot(size_t n, const double *x, const double *y, double start) {
  return add_all(n, start, [=](size_t i) { return x[i] * y[i]; });
}

int64_t loop_count(size_t n, const int8_t *x, int8_t wanted, int64_t start) {
  return add_all(n, start, [=](size_t i) { return x[i] == wanted; });
}

float loop_max(size_t n, const float *x) {
  float greatest = -FLT_MAX;
  auto larger = [=](float so_far, size_t i) { return x[i] > so_far ? x[i] : so_far; };
#pragma omp target teams distribute parallel for reduction(max : greatest)
  for (size_t i = 0; i < n; i++)
    greatest = larger(greatest, i);
  return greatest;
}
