// What the back end asks of the runtime for each kind of construct. Every store to a queue is
// watched, and kernels complete long after their last write: a construct must wait for that, as
// only then is the GPU's memory coherent.
// RUN: %compile-for gfx90a
// RUN: %double HSA_DOUBLE=trace,watch,linger %t 2>&1 | FileCheck %s
// RUN: %double HSA_DOUBLE=no-sdma %t
#include "offload.h"

enum { N = 1 << 16, ROWS = 100 };

static double x[N];

static void step(const char *name) { fprintf(stderr, "step: %s\n", name); }

static void round_of_constructs(void) {
  // One copy in for all small items, and none back.
  // CHECK: step: warm
  // CHECK-NEXT: step: small items
  // CHECK-NEXT: copy of 1 rows
  // CHECK-NEXT: dispatch of {{.*}} 1 teams
  // CHECK-NEXT: end of
  step("small items");
  int a = 1, b[100] = {2}, c = 0;
#pragma omp target map(to : a, b) map(from : c)
  c = a + b[0];
  EXPECT_EQ(c, 3);

  // CHECK-NEXT: step: reduction
  // CHECK-NEXT: dispatch of {{.*}} {{[0-9][0-9]+}} teams
  // CHECK-NEXT: end of
  step("reduction");
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += x[i];
  EXPECT_EQ(sum, N);

  // CHECK-NEXT: step: rows
  // CHECK-NEXT: copy of 100 rows of 16 bytes
  step("rows");
  double part[ROWS][3] = {{0}};
  size_t volume[] = {ROWS, 2}, origin[] = {0, 0}, narrow[] = {ROWS, 3}, wide[] = {ROWS, 7};
  EXPECT_EQ(omp_target_memcpy_rect(part, omp_get_mapped_ptr(x, 0), sizeof *x, 2, volume, origin,
                                   origin, narrow, wide, omp_get_initial_device(), 0),
            0);
  EXPECT(part[0][0] == 1 && part[ROWS - 1][1] == 1 && part[ROWS - 1][2] == 0);
  // CHECK-NEXT: step: done
  step("done");
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = 1;
#pragma omp target data map(to : x)
  {
    round_of_constructs();
    step("warm"); // the kernels' environments have been read
    round_of_constructs();
  }
  return verdict();
}
