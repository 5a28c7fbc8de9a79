#include "orphans.h"

#include <omp.h>

long sum_in_own_region(int n, int threads) {
  long sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += i;
  return sum;
}

void fill_with_team_size(int *cells, int n) {
#pragma omp for schedule(dynamic)
  for (int i = 0; i < n; i++)
    cells[i] += omp_get_num_threads();
}

long sum_in_own_kernel(int n) {
  long sum = 0;
#pragma omp target map(from : sum)
  sum = sum_in_own_region(n, 50);
  return sum;
}
