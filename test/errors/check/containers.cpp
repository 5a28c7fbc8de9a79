// A report about code in the standard library names the line that called it.
// REQUIRES: sim
// RUN: %compile-c++ -g && not %t 2>&1 | %findings
#include <array>
#include <vector>

#pragma clang diagnostic ignored "-Wopenmp-mapping"

int main() {
  std::vector<int> values(10, 1);
  std::array<int, 4> few{};
  int sum = 0, index = 4;
#pragma omp target map(to : values) map(sum)
  // CHECK: error: containers.cpp:[[#@LINE+1]]: read of host memory
  sum = values[3];
#pragma omp target map(few)
  // CHECK: error: containers.cpp:[[#@LINE+1]]: write past the end of 'few'
  few.data()[index] = 1;
  // CHECK: the checker found 2 errors
}
