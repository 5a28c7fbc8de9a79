// A kernel's environment has no pointers for the driver to relocate. The program's variables stay
// as they are, whatever their names.
// RUN: %nvptx-ir -O0 | FileCheck %s --implicit-check-not=_dynamic_environment
// RUN: %amdgcn-ir -O2 | FileCheck %s --implicit-check-not=_dynamic_environment

// CHECK-DAG: @my_kernel_environment = {{.*}}{ i64 1, i64 2, i64 3 }
// CHECK-DAG: @__omp_offloading_{{.*}}_kernel_environment = {{.*}} ptr null, ptr null }
struct {
  long first, second, third;
} my_kernel_environment = {1, 2, 3};
#pragma omp declare target(my_kernel_environment)

void set(void) {
#pragma omp target
  my_kernel_environment.first = 4;
}
