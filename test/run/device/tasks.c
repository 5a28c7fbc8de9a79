// RUN: %compile -fopenmp-version=52 && %t
// Tasks and taskloops keep their data environments.
#include "offload.h"

enum { N = 100, TOTAL = N * (N - 1) / 2 };

static int fibonacci(int n) {
  if (n < 2)
    return n;
  int a, b;
#pragma omp task shared(a) final(n < 4)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  {
    b = fibonacci(n - 2);
#pragma omp taskyield
    b += 1000;
  }
#pragma omp taskwait
  return a + b - 1000;
}

static void check_tasks(void) {
  int result = 0, chain = 1, total = 0;
#pragma omp target parallel num_threads(5) map(result, chain, total)
  {
    DEVICE_EXPECT(!omp_in_explicit_task());
#pragma omp task final(1)
#pragma omp task if (0)
    DEVICE_EXPECT(omp_in_final() && omp_in_explicit_task());
    DEVICE_EXPECT(!omp_in_final());
#pragma omp single
    {
      result = fibonacci(7);
#pragma omp task depend(out : chain)
      chain += 2;
#pragma omp task depend(inout : chain)
      chain *= 5;
#pragma omp taskgroup task_reduction(+ : total)
      for (int i = 0; i < N; i++) {
#pragma omp task in_reduction(+ : total)
        total += i;
      }
    }
  }
  EXPECT_EQ(result, 13);
  EXPECT_EQ(chain, 15);
  EXPECT_EQ(total, TOTAL);
}

#define CHECK_TASKLOOP(clause, expected_tasks)                                                     \
  do {                                                                                             \
    CASE(#clause);                                                                                 \
    int tasks = 0, sum = 0, last = -1;                                                             \
    OMP(target map(tasks, sum, last)) {                                                            \
      bool is_fresh = true;                                                                        \
      OMP(taskloop clause firstprivate(is_fresh) lastprivate(last) reduction(+ : sum)              \
              shared(tasks))                                                                       \
      for (int i = 0; i < 3 * N; i += 3) {                                                         \
        tasks += is_fresh;                                                                         \
        is_fresh = false;                                                                          \
        sum += last = i;                                                                           \
      }                                                                                            \
    }                                                                                              \
    EXPECT_EQ(tasks, expected_tasks);                                                              \
    EXPECT_EQ(sum, 3 * TOTAL);                                                                     \
    EXPECT_EQ(last, 3 * N - 3);                                                                    \
  } while (0)

int main(void) {
  check_tasks();
  CHECK_TASKLOOP(num_tasks(7), 7);
  CHECK_TASKLOOP(grainsize(30), 3);
  CHECK_TASKLOOP(grainsize(strict : 30), 4);
  return verdict();
}
