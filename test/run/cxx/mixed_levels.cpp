// RUN: %compile-c++ -O2 -DSECOND -c -Wno-unused-command-line-argument -o %t.o
// RUN: %compile-c++ -O0 %t.o && %t
// Two files have a template's kernels, and the linker keeps those of the unoptimised one. What the
// plugin learnt about the others is not true of them.
#include "offload.h"

template <typename T> T sum_to(int count) {
  T sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 1; i <= count; i++)
    sum += i;
  return sum;
}

long sum_in_second_file(int count);

#ifdef SECOND
long sum_in_second_file(int count) { return sum_to<long>(count); }
#else
int main() {
  EXPECT_EQ(sum_to<long>(100), 5050);
  EXPECT_EQ(sum_in_second_file(1000), 500500);
  return verdict();
}
#endif
