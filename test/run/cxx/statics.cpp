// RUN: %compile-c++ && %t | FileCheck %s --implicit-check-not=destroyed
// RUN: %if O2 && !checked %{ env FERRY_INFO=0x10 %t 2>&1 | FileCheck %s --check-prefix=NAME %}
// NAME: in verdict(): target: launching
// RUN: %if amdgcn %{ not %t wave 2>&1 | FileCheck %s --check-prefix=WAVE %}
// A function's static object is constructed at its first use, and destroyed once, last to first.
// Threads race to construct one on nvptx, as the checker says.
// UNSUPPORTED: checked && nvptx
#include "errors.h"

#pragma omp begin declare target
int constructions;

struct Named {
  const char *name;
  explicit Named(const char *name) : name(name) { increment(&constructions); }
  ~Named() { printf("destroyed %s\n", name); }
};

static const Named &inner() {
  static Named object("inner");
  return object;
}

static const Named &outer() {
  static Named object(inner().name[0] == 'i' ? "outer" : "wrong");
  return object;
}

static const Named &contended() {
  static Named object("contended");
  return object;
}

static const char *name_of(const Named &object) { return object.name; }
#pragma omp end declare target

int main(int argc, char **argv) {
  for (int run = 0; run < 2; run++) {
#pragma omp target
    DEVICE_EXPECT(!strcmp(name_of(outer()), "outer") && constructions == 2);
  }

  // WAVE: error: {{.*}} race to initialise a function's `static` variable
  int stride = IS_CASE("wave") ? 1 : WARP_SIZE;
#pragma omp target teams num_teams(8) thread_limit(2 * WARP_SIZE)
#pragma omp parallel
  if (omp_get_thread_num() % stride == 0) {
    const Named &object = contended();
#ifdef __AMDGPU__ // Clang emits no guard for nvptx
    DEVICE_EXPECT(object.name[0] == 'c' && constructions == 3);
#endif
    DEVICE_EXPECT(&object != &outer());
  }
  return verdict();
}
// CHECK: destroyed contended
// CHECK-NEXT: destroyed outer
// CHECK-NEXT: destroyed inner
