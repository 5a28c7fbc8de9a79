// Clang does not pass enough to find a strided member beside other members of its struct.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile -g && not %t 2>&1 | %check
#include "errors.h"

int main(void) {
  struct {
    int count, array[8];
  } s = {0};
#pragma omp target enter data map(to : s)
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: error: {{.*}}strided_member.c:[[#@LINE+2]]: target update: Clang does not say where
  // CHECK-SAME: 's.array[0:4:2]' starts; update it apart
#pragma omp target update to(s.count, s.array[0 : 4 : 2])
}
