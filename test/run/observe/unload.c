// A library's regions stay in the profile after it is closed, and a tool is told that it goes.
// REQUIRES: compiler, O2, nvptx
// RUN: %compile -DLIBRARY -gline-tables-only -shared -fPIC -o %t.so
// RUN: %compile %S/Inputs/tool.c -Wno-unused-parameter
// RUN: env TOOL=trace FERRY_PROFILE=%t.json %t %t.so 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=TABLE <%t.log
// CHECK: device 0 loaded {{.*}}.so
// CHECK: device 0 unloaded
// CHECK: device 0 loaded {{.*}}.so
// CHECK: device 0 unloaded
#ifdef LIBRARY

int next(int value) {
  // TABLE: {{^ *}}2 {{.+s .+s}} 8 bytes 8 bytes {{.*}}unload.c:[[#@LINE+1]]: target
#pragma omp target map(value)
  value++;
  return value;
}

#else
#include "offload.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  for (int i = 0; i < 2; i++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    EXPECT(library);
    EXPECT_EQ(((int (*)(int))dlsym(library, "next"))(i), i + 1);
    dlclose(library);
  }
  return verdict();
}
#endif
