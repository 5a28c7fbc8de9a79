// Deferred kernels that must run in order.
#include "program.h"

void job_chain(struct bench *b) {
  size_t links = b->n, n = b->width;
  double *x = resident_doubles(SERIES_X, n);
  while (bench_repeat(b)) {
    for (size_t k = 0; k < links; k++) {
#pragma omp target teams distribute parallel for nowait depend(inout : x[0])
      for (size_t i = 0; i < n; i++)
        x[i] = k - x[i];
    }
#pragma omp taskwait
  }
  check_resident(b, x, sizeof *x, n, chain_at);
  release(x);
}
