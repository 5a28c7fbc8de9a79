// What every OpenMP benchmark shares: arrays that stay on the device, and main.
#ifndef BENCH_OMP_PROGRAM_H
#define BENCH_OMP_PROGRAM_H

#include "../constructs/constructs.h"
#include "../problems.h"

#include <omp.h>

// Inputs are computed on the device, so their host pages are never touched and cost no time.
static inline void *resident(size_t bytes) {
  char *array = bench_alloc(bytes);
#pragma omp target enter data map(alloc : array[0 : bytes])
  return array;
}

static inline double *resident_doubles(enum series series, size_t n) {
  double *array = resident(n * sizeof(double));
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    array[i] = input(series, i, n);
  return array;
}

static inline float *resident_floats(enum series series, size_t n) {
  float *array = resident(n * sizeof(float));
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    array[i] = input(series, i, n);
  return array;
}

// All ones is a NaN as a float and as a double.
static inline void *resident_poison(size_t bytes) {
  uint32_t *array = resident(bytes);
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < bytes / sizeof *array; i++)
    array[i] = UINT32_MAX;
  return array;
}

static inline void release(void *array) {
  char *bytes = array;
#pragma omp target exit data map(delete : bytes[0 : 1])
  free(bytes);
}

static inline void check_resident(struct bench *b, void *array, size_t element_size, size_t n,
                                  bench_formula *expected) {
  char *bytes = array;
  bench_fill(b, bytes, n * element_size / sizeof(double), bench_poison);
#pragma omp target update from(bytes[0 : n * element_size])
  bench_check(b, bytes, element_size, n, expected);
}

// A runtime that cannot use the program's image may run every region on the host without a word.
static inline void require_device(void) {
  int on_host = 1;
#pragma omp target map(tofrom : on_host)
  on_host = omp_is_initial_device();
  if (on_host)
    bench_die("target regions run on the host, not on a device");
}

int main(int argc, char **argv) {
  require_device();
  return bench_main(argc, argv);
}

#endif
