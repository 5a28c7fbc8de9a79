// RUN: %compile %S/Inputs/orphans.c && %t
// Constructs in another translation unit bind to the caller's team. They would not if each file
// had its own copy of the runtime's state.
#include "Inputs/orphans.h"
#include "offload.h"

enum { N = 500, SUM = N * (N - 1) / 2, THREADS = 45 };

static void expect_cells(int *cells, int value) {
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(cells[i], value);
    cells[i] = 0;
  }
}

int main(void) {
  int cells[N] = {0}, threads = THREADS;

  CASE("from the sequential part");
  long sum = 0;
#pragma omp target map(from : sum)
  {
    sum = sum_in_own_region(N, threads);
    fill_with_team_size(cells, N);
  }
  EXPECT_EQ(sum, SUM);
  expect_cells(cells, 1);

  for (Mode mode = 0; mode < MODES; mode++) {
    CASE("from a parallel region, %s", mode_name(mode));
    long sums[THREADS] = {0};
    IN_PARALLEL(mode, 1, threads, , {
      fill_with_team_size(cells, N);
      sums[omp_get_thread_num()] = sum_in_own_region(N, threads);
    });
    expect_cells(cells, THREADS);
    for (int thread = 0; thread < THREADS; thread++)
      EXPECT_EQ(sums[thread], SUM);
  }

  CASE("kernels in both files");
  EXPECT_EQ(sum_in_own_kernel(N), SUM);
  return verdict();
}
