#include "constructs.h"

#include <float.h>

void loop_triad(size_t n, double *out, const double *x, const double *y, double factor) {
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] + factor * y[i];
}

void loop_scale(size_t n, float *out, const float *x, float factor) {
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    out[i] = factor * x[i];
}

void loop_stencil(int planes, int row, double *out, const double *in, double factor) {
  int plane = row * row;
#pragma omp target teams distribute parallel for collapse(3)
  for (int z = 1; z < planes - 1; z++)
    for (int y = 1; y < row - 1; y++)
      for (int x = 1; x < row - 1; x++) {
        int i = z * plane + y * row + x;
        out[i] = factor * (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - plane] +
                           in[i + plane]);
      }
}

void loop_gemv(size_t rows, size_t columns, double *out, const double *matrix, const double *vector,
               double factor) {
#pragma omp target teams distribute
  for (size_t i = 0; i < rows; i++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t j = 0; j < columns; j++)
      sum += matrix[i * columns + j] * vector[j];
    out[i] = factor * sum;
  }
}

double loop_sum(size_t n, const double *x, double sum) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

double loop_dot(size_t n, const double *x, const double *y, double dot) {
#pragma omp target teams distribute parallel for reduction(+ : dot)
  for (size_t i = 0; i < n; i++)
    dot += x[i] * y[i];
  return dot;
}

int64_t loop_count(size_t n, const int8_t *x, int8_t wanted, int64_t count) {
#pragma omp target teams distribute parallel for reduction(+ : count)
  for (size_t i = 0; i < n; i++)
    count += x[i] == wanted;
  return count;
}

float loop_max(size_t n, const float *x) {
  float greatest = -FLT_MAX;
#pragma omp target teams distribute parallel for reduction(max : greatest)
  for (size_t i = 0; i < n; i++)
    greatest = x[i] > greatest ? x[i] : greatest;
  return greatest;
}
