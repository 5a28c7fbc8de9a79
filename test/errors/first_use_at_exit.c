// Exit destroys the simulator's compiler before the handlers that are older than it, and before
// destructor functions. A device that these are the first to use is then an error, and no hang.
// REQUIRES: sim, nvptx, O2
// RUN: %compile
// RUN: not %t handler 2>&1 | FileCheck %s
// RUN: not %t destructor 2>&1 | FileCheck %s
// RUN: env FERRY_SIM_DEVICES=2 not %t another 2>&1 | FileCheck %s
// CHECK: checkpoint
// CHECK-NEXT: ferry: error: {{.*}}cannot load the device code of {{.*}}: the program is exiting,
// CHECK-SAME: use the device once before exit
#include "errors.h"

static int last_device = -1;

__attribute__((destructor)) static void use_last_device(void) {
  checkpoint();
#pragma omp target device(last_device)
  DEVICE_EXPECT(true);
}

int main(int argc, char **argv) {
  if (IS_CASE("handler"))
    EXPECT_EQ(atexit(use_last_device), 0);
  last_device = omp_get_num_devices() - 1;
  // This handler is younger than LLVM itself, but older than what its first use makes.
  if (IS_CASE("another")) {
    EXPECT_EQ(atexit(use_last_device), 0);
    verdict();
  }
}
