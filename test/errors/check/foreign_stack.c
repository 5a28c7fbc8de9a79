// A thread's stack is its own on a GPU. Under -g Clang forgets that for a teams reduction, which
// the plugin mends.
// REQUIRES: sim, O0
// RUN: %compile -g && not %t 2>&1 | %findings
#include "errors.h"

int main(void) {
  int sum = 0, *kept = NULL;
#pragma omp target teams distribute num_teams(1) reduction(+ : sum)
  for (int row = 0; row < 2; row++)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 10; i++)
      sum += i;

#pragma omp target parallel num_threads(2) map(kept, sum)
  {
    int *own = __builtin_alloca(sizeof *own);
    *own = 1;
    if (omp_get_thread_num() == 0)
      kept = own;
#pragma omp barrier
    // CHECK: error: foreign_stack.c:[[#@LINE+3]]: read of another thread's stack
    // CHECK-NEXT: thread 1 of team 0 reads a variable of thread 0 of team 0
    if (omp_get_thread_num() == 1)
      sum = *kept;
#pragma omp barrier
  }
  // CHECK: the checker found 1 error and 0 warnings
  return verdict();
}
