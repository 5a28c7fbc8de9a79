// Under unified_shared_memory the checker allows host memory, and still finds races in it.
// REQUIRES: sim
// RUN: %compile -g && not %t 2>&1 | %findings
#pragma omp requires unified_shared_memory
#include "errors.h"

enum { N = 100 };

int main(void) {
  int *a = calloc(N, sizeof *a);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    a[i] = i;
#pragma omp target teams distribute parallel for
  for (int i = 1; i < N; i++)
    // CHECK: error: unified.c:[[#@LINE+1]]: data race on
    a[i] += a[i - 1] + 1;
  // CHECK: the checker found 1 error and 0 warnings
  free(a);
  return verdict();
}
