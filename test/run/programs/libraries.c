// Offloading from a static archive, a shared library and one that is opened and closed, and before
// and after main. The archive also has a device function that this file calls.
// REQUIRES: compiler
// DEFINE: %{cc} = %ferry-cc --offload-arch=%arch %opt
// RUN: %{cc} -c -DNAME=archived %S/Inputs/part.c -o %t.part.o
// RUN: %{cc} -c %S/Inputs/cube.c -o %t.cube.o
// RUN: rm -f %t.a && llvm-ar rcs %t.a %t.part.o %t.cube.o
// RUN: %{cc} -shared -fPIC -DNAME=linked %S/Inputs/part.c -o %t.linked.so
// RUN: %{cc} -shared -fPIC -DNAME=opened %S/Inputs/part.c -o %t.opened.so
// RUN: %compile %t.a %t.linked.so && %t %t.opened.so | FileCheck %s
#include "offload.h"

#include <dlfcn.h>

int archived(int n), linked(int n), cube(int x);

static int cube_on_device(int x) {
#pragma omp target map(x)
  x = omp_is_initial_device() ? -1 : cube(x);
  return x;
}

// CHECK: constructor 8 55
__attribute__((constructor)) static void before_main(void) {
  printf("constructor %d %d\n", cube_on_device(2), linked(10));
}

// CHECK-NEXT: at exit 27 2055
static void at_exit(void) { printf("at exit %d %d\n", cube_on_device(3), linked(10)); }

int main(int argc, char **argv) {
  EXPECT(argc == 2 && atexit(at_exit) == 0);
  EXPECT_EQ(archived(100), 5050);
  EXPECT_EQ(linked(10), 1055);

  // Each opening starts with fresh device variables.
  for (int round = 0; round < 3; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    EXPECT(library);
    int (*opened)(int) = (int (*)(int))dlsym(library, "opened");
    EXPECT_EQ(opened(4), 10);
    EXPECT_EQ(opened(4), 1010);
    EXPECT_EQ(dlclose(library), 0);
    EXPECT_EQ(archived(100), 5050 + 1000 * (round + 1));
  }
  return verdict();
}
