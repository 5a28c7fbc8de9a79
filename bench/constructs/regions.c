#include "../problems.h"
#include "constructs.h"

#include <float.h>

void region_empty(void) {
#pragma omp target
  {
  }
}

void region_team_local(size_t tiles, double *out, const double *in, double factor) {
#pragma omp target teams distribute
  for (size_t t = 0; t < tiles; t++) {
    double tile[2][TILE];
#pragma omp parallel for
    for (int j = 0; j < TILE; j++)
      tile[0][j] = in[t * TILE + j];
    for (int sweep = 0; sweep < TILE_SWEEPS; sweep++) {
#pragma omp parallel for
      for (int j = 0; j < TILE; j++)
        tile[(sweep + 1) % 2][j] = tile[sweep % 2][j] + tile[sweep % 2][(j + 1) % TILE];
    }
#pragma omp parallel for
    for (int j = 0; j < TILE; j++)
      out[t * TILE + j] = factor * tile[TILE_SWEEPS % 2][j];
  }
}

void region_dynamic(size_t n, double *y, const double *x) {
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
  for (size_t i = 0; i < n; i++)
    y[i] += x[i];
}

void region_guided(size_t n, double *y, const double *x) {
#pragma omp target teams distribute parallel for schedule(guided)
  for (size_t i = 0; i < n; i++)
    y[i] += x[i];
}

void region_chain(size_t links, size_t n, double *x) {
  for (size_t k = 0; k < links; k++) {
#pragma omp target teams distribute parallel for nowait depend(inout : x[0])
    for (size_t i = 0; i < n; i++)
      x[i] = k - x[i];
  }
#pragma omp taskwait
}

void region_sum_min_max(size_t n, const double *x, double results[3]) {
  double sum = results[0], least = DBL_MAX, greatest = -DBL_MAX;
#pragma omp target teams distribute parallel for reduction(+ : sum) reduction(min : least)         \
    reduction(max : greatest)
  for (size_t i = 0; i < n; i++) {
    sum += x[i];
    least = x[i] < least ? x[i] : least;
    greatest = x[i] > greatest ? x[i] : greatest;
  }
  results[0] = sum;
  results[1] = least;
  results[2] = greatest;
}

void region_histogram(size_t n, const double *x, int64_t *counts) {
  int64_t bins[BINS];
  memcpy(bins, counts, sizeof bins);
#pragma omp target teams distribute parallel for reduction(+ : bins)
  for (size_t i = 0; i < n; i++)
    bins[(int)(x[i] * 64) % BINS]++;
  memcpy(counts, bins, sizeof bins);
}
