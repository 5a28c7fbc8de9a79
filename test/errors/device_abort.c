// A failed assertion and a fatal `error` directive print their text before the kernel's failure.
// REQUIRES: O2
// RUN: %compile && not %t assert 2>&1 | %check --check-prefixes=CHECK,ASSERT
// RUN: not %t directive 2>&1 | %check --check-prefixes=CHECK,DIRECTIVE
#include "errors.h"

#include <assert.h>

int main(int argc, char **argv) {
  bool asserts = IS_CASE("assert");
  checkpoint_on_device();
  // CHECK: checkpoint
#pragma omp target teams distribute parallel for num_teams(2) dist_schedule(static, 50)
  for (int i = 0; i < 100; i++) {
    // ASSERT-NEXT: abort.c:[[#@LINE+1]]: {{.*}} `!asserts || i != 57' failed in thread 7 of team 1
    assert(!asserts || i != 57);
    if (!asserts && i == 3) {
      // DIRECTIVE-NEXT: OpenMP error on the device: three
#pragma omp error at(execution) severity(fatal) message("three")
    }
  }
  // CHECK-NEXT: ferry: error: line {{.*}} the kernel failed on {{.*}}: it was aborted
}
