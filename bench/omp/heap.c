// malloc and free on the device.
#include "program.h"

void job_malloc(struct bench *b) {
  size_t n = b->n;
  double *out = resident_poison(n * sizeof(double));
  while (bench_repeat(b)) {
    double factor = b->stamp;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < n; i++)
      out[i] = sum_through_heap(i, factor);
  }
  check_resident(b, out, sizeof *out, n, heap_at);
  release(out);
}
