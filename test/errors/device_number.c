// The number after the last device's is the host's. Any beyond it, or below -1, is an error.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile -g
// RUN: not %t 1000 2>&1 | %check -DNUMBER=1000
// RUN: not %t -7 2>&1 | %check -DNUMBER=-7
// RUN: %if sim %{ env FERRY_SIM_DEVICES=3 not %t 4 2>&1 | %check -DNUMBER=4 %}
#include "errors.h"

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 2);
  int on_host = 0;
#pragma omp target device(omp_get_num_devices()) map(on_host)
  on_host = omp_is_initial_device();
  EXPECT(on_host);

  int number = (int)strtol(argv[1], NULL, 10);
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: {{.*}}device_number.c:[[#@LINE+2]]: target: there is no device
  // CHECK-SAME: [[NUMBER]]: the devices are 0 to [[#]], and [[#]] is the host
#pragma omp target device(number) map(on_host)
  on_host = 0;
}
