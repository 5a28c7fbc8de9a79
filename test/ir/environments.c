// A kernel's environment has no pointers for the driver to relocate. The program's variables keep
// theirs, whatever their names.
// RUN: %nvptx-ir -O0 | FileCheck %s --implicit-check-not=_dynamic_environment
// RUN: %amdgcn-ir -O2 | FileCheck %s --implicit-check-not=_dynamic_environment

// CHECK-DAG: @my_kernel_environment = {{.*}}@value
// CHECK-DAG: @__omp_offloading_{{.*}}_kernel_environment = {{.*}} ptr null, ptr null }
#pragma omp begin declare target
int value;
struct three {
  int number, *first, *second;
} my_kernel_environment = {1, &value, &value};
#pragma omp end declare target

void set(void) {
#pragma omp target
  *my_kernel_environment.first = 1;
}
