// A static object may offload in its destructor although it was made before any device was opened.
// RUN: %compile-c++ && %t | FileCheck %s
#include "offload.h"

static int value = 1;

static struct Report {
  // CHECK: value 42
  ~Report() {
#pragma omp target exit data map(from : value)
    printf("value %d\n", value);
  }
} report;

int main() {
#pragma omp target enter data map(to : value)
#pragma omp target map(value)
  value += 41;
  EXPECT_EQ(value, 1);
  return verdict();
}
