// Variadic device functions, called directly and through a pointer. Clang refuses va_arg in nvptx
// offload code, so they are in a file that is compiled for the GPU itself.
// REQUIRES: sim || double
// RUN: %clang --target=%triple -nogpulib %opt -emit-llvm -c %S/Inputs/variadic_sum.c -o %t.bc
// RUN: %compile -Xoffload-linker %t.bc %S/Inputs/variadic_sum.c && %t
#include "offload.h"

double sum_triples(int count, ...);

int main(void) {
  int seven = 7;
#pragma omp target
  {
    double (*volatile through_pointer)(int, ...) = sum_triples;
    DEVICE_EXPECT(sum_triples(0) == 0);
    DEVICE_EXPECT(sum_triples(2, 1, 0.5, &seven, 20, 0.25, &seven) == 35.75);
    DEVICE_EXPECT(through_pointer(1, 3, 0.5, &seven) == 10.5);
  }
  return verdict();
}
