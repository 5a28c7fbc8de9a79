// Many `nowait` regions with teams of their own run on the host, for want of a device or by name.
// REQUIRES: O2
// UNSUPPORTED: checked
// RUN: %compile && %t
// RUN: env OMP_TARGET_OFFLOAD=disabled %t disabled
#include "errors.h"

enum { CHAINS = 8, N = 100, LENGTH = 1000 };

int main(int argc, char **argv) {
  static int counts[CHAINS][N];
  int device = IS_CASE("disabled") ? omp_get_default_device() : omp_get_initial_device();
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < CHAINS * LENGTH; i++) {
    int *own = counts[i % CHAINS];
#pragma omp target teams distribute parallel for nowait depend(inout : own[0]) map(own[0 : N])     \
    device(device)
    for (int j = 0; j < N; j++)
      own[j] += omp_is_initial_device();
    for (volatile int wait = 0; wait < 3000; wait++)
      ;
    if (i % 64 == 0) {
#pragma omp taskwait
    }
  }
  for (int i = 0; i < CHAINS; i++)
    EXPECT_EQ(counts[i][N - 1], LENGTH);
  return IS_CASE("disabled") ? 0 : verdict();
}
