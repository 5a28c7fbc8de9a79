#include "../problems.h"
#include "constructs.h"

void sums_through_heap(size_t n, double *out, double factor) {
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    out[i] = sum_through_heap(i, factor);
}
