// No function of an NVIDIA image is marked as not returning; plugin/noreturn.c says why.
// REQUIRES: cuda-toolkit
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %ferry-cc --offload-arch=sm_90 -O2 -shared -fPIC -save-temps %s -o library
// RUN: FileCheck %s --implicit-check-not=.noreturn < library.nvptx64.sm_90.s
// CHECK: .func give_up
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static _Noreturn void give_up(int index) {
  printf("%d is negative\n", index);
  abort();
}

void check(const int *values, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) {
    assert(values[i] != 0);
    if (values[i] < 0)
      give_up(i);
  }
}
