// RUN: %compile && %t
// target update copies just the section that it names, before it returns, and ignores a list item
// that is not mapped.
#include "Inputs/probe.h"

enum { N = 64 };

int main(void) {
  int a[N], unmapped = 9;
  for (int i = 0; i < N; i++)
    a[i] = i;
#pragma omp target data map(to : a)
  {
    for (int i = 0; i < N; i++)
      a[i] = 100 + i;
#pragma omp target update to(a[10 : 5])
#pragma omp target update to(a[N - 1 : 1])
#pragma omp target update to(a[30 : 0])
    for (int i = 0; i < N; i++)
      a[i] = -1;
    for (int i = 0; i < N; i++)
      EXPECT_EQ(device_value(&a[i]), (i >= 10 && i < 15) || i == N - 1 ? 100 + i : i);

#pragma omp target update from(a[20 : 7])
    for (int i = 0; i < N; i++)
      EXPECT_EQ(a[i], i >= 20 && i < 27 ? i : -1);
  }

#pragma omp target update from(unmapped)
#pragma omp target update to(unmapped)
  EXPECT_EQ(unmapped, 9);
  EXPECT(!is_mapped(&unmapped));
  return verdict();
}
