// One part of a program, with a kernel and a device variable of its own. NAME is its function.
#include <omp.h>

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#ifndef NAME
#define NAME part
#endif

#pragma omp begin declare target
int JOIN(NAME, _calls) = 0;
#pragma omp end declare target

// The sum of 1 to n, plus 1000 for each earlier call that the device remembers.
int NAME(int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 1; i <= n; i++)
    sum += omp_is_initial_device() ? -1 : i + (i == 1 ? 1000 * JOIN(NAME, _calls)++ : 0);
  return sum;
}
