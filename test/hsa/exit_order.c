// At exit, the device's destructors, the unloading of its code and the profiler's last copy come
// before the runtime's static objects are destroyed: in a program, in a library that it links, and
// in a library that brings Ferry into a program by dlopen.
// DEFINE: %{cc} = %ferry-cc -O2 -Wall -Wextra -Werror --offload-arch=gfx90a %s
// DEFINE: %{run} = %double HSA_DOUBLE=statics,trace FERRY_PROFILE=%t.json
// RUN: %{cc} -DREGION -DMAIN -o %t && %{run} %t 2>&1 | FileCheck %s
// RUN: %{cc} -DREGION -shared -fPIC -o %t.so
// RUN: %clang -DMAIN %s %t.so -o %t && %{run} %t 2>&1 | FileCheck %s
// RUN: %clang -DLOADER %s -o %t && %{run} %t %t.so 2>&1 | FileCheck %s
// CHECK: dispatch of __omp_offloading
// CHECK: dispatch of amdgcn.device.fini
// CHECK: copy of
// CHECK: static objects destroyed
#include <dlfcn.h>

int region(void);

#ifdef REGION
#pragma omp begin declare target
int state = 7;
__attribute__((destructor)) void finish(void) { state = 0; }
#pragma omp end declare target

int region(void) {
  int seen = 0;
#pragma omp target map(from : seen)
  seen = state;
  return seen != 7;
}
#endif

#ifdef MAIN
int main(void) { return region(); }
#endif

#ifdef LOADER
int main(int argc, char **argv) {
  return ((__typeof__(region) *)dlsym(dlopen(argv[argc - 1], RTLD_NOW), "region"))();
}
#endif
