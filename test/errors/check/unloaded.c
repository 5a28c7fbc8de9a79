// A report at exit has the line of a call in a library that is gone by then. The sizes of what the
// call allocates do not make it several reports.
// REQUIRES: sim, O0, nvptx
// RUN: %compile -g -DLIBRARY -shared -fPIC && mv %t %t.so
// RUN: %compile && %t %t.so 2>&1 | %findings
#include "errors.h"

#include <dlfcn.h>

#ifdef LIBRARY
void leak(void) {
  for (int size = 8; size <= 24; size += 8)
    // CHECK: note: unloaded.c:[[#@LINE+1]]: device memory is still allocated at exit
    omp_target_alloc(size, 0);
}
#else
// CHECK: the checker found 0 errors and 0 warnings{{$}}
// CHECK-NEXT: 3 times:
int main(int argc, char **argv) {
  void *library = dlopen(argv[argc - 1], RTLD_NOW);
  ((void (*)(void))dlsym(library, "leak"))();
  EXPECT_EQ(dlclose(library), 0);
  return verdict();
}
#endif
