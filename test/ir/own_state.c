// In a kernel that has inlined the runtime, each thread's state is in registers.
// RUN: %nvptx-ir -O2 | FileCheck %s --implicit-check-not=__ferry_own_ --implicit-check-not=alloca
// RUN: %amdgcn-ir -O2 | FileCheck %s --implicit-check-not=__ferry_own_ --implicit-check-not=alloca
#include <omp.h>

// CHECK: define {{.*}}_rotate_l
void rotate(int *values) {
#pragma omp target parallel
  {
    int next = values[(omp_get_thread_num() + 1) % omp_get_num_threads()];
#pragma omp barrier
    values[omp_get_thread_num()] = next + omp_get_level();
  }
}
