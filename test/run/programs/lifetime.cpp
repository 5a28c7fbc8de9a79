// A static object may offload in its constructor and its destructor, and keep data mapped between.
// RUN: %compile-c++ && %t | FileCheck %s
#include "offload.h"

static int values[100];

static struct Resident {
  Resident() noexcept {
#pragma omp target enter data map(alloc : values)
#pragma omp target teams distribute parallel for
    for (int i = 0; i < COUNT(values); i++)
      values[i] = i;
  }

  // CHECK: sum 4950, host 0
  ~Resident() {
    int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < COUNT(values); i++)
      sum += values[i];
#pragma omp target exit data map(delete : values)
    printf("sum %d, host %d\n", sum, values[1]);
  }
} resident;

int main() { return verdict(); }
