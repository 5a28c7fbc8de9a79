// malloc and free on the device.
#include "program.h"

// For Fortran.
#pragma omp declare target
double sample_of_x(size_t i) { return sample(SERIES_X, i); }
#pragma omp end declare target

void job_malloc(struct bench *b) {
  size_t n = b->n;
  double *out = resident_poison(n * sizeof(double));
  while (bench_repeat(b))
    sums_through_heap(n, out, b->stamp);
  check_resident(b, out, sizeof *out, n, heap_at);
  release(out);
}
