// What the HSA runtime reports, and what the back end refuses before the GPU would.
// RUN: %compile-for gfx90a
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=error: --check-prefix
// RUN: %double not %t 0x5040 %{check}=ADDRESS
// RUN: %double not %t trap %{check}=TRAP
// RUN: %double HSA_DOUBLE=reset not %t trap %{check}=RESET
// RUN: %double HSA_DOUBLE=copy-error not %t copy %{check}=COPY
// RUN: %double not %t pointer %{check}=POINTER
// RUN: %double FERRY_SHARED_SIZE=64K not %t shared %{check}=SHARED
// RUN: %double FERRY_STACK_SIZE=128K not %t stack %{check}=STACK
// RUN: %double HSA_DOUBLE=trace FERRY_STACK_SIZE=100000 %t stack %{check}=FITS
// ADDRESS: error: {{.*}} failed on HSA Double: illegal memory access in the page at 0x5000{{$}}
// TRAP: error: {{.*}} failed on HSA Double: it executed a trap instruction
// RESET: error: {{.*}} failed on HSA Double: the GPU was reset
// COPY: error: {{.*}} a transfer failed on HSA Double: the GPU's copy engine reports an error
// POINTER: error: {{.*}} the range at 0x{{.*}} is not within the device's memory
// SHARED: error: {{.*}} a team needs {{.*}} of shared memory, and can have 64 KiB
// STACK: error: {{.*}} no stack of 128{{.*}} KiB for each thread (see FERRY_STACK_SIZE)
// FITS: dispatch of {{.*}} with 100{{[0-9][0-9][0-9]}} bytes of stack
#include "errors.h"

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(int argc, char **argv) {
  static char bytes[12345];
  uintptr_t address = strtoul(argv[argc - 1], NULL, 0);
  int n = 10;
  if (address || IS_CASE("trap")) {
#pragma omp target
    address ? (void)(*(int *)address = 1) : __builtin_trap();
  } else if (IS_CASE("copy")) {
#pragma omp target enter data map(to : bytes)
  } else if (IS_CASE("pointer")) {
    omp_target_memcpy(bytes, &n, sizeof n, 0, 0, 0, omp_get_initial_device());
  } else if (IS_CASE("shared")) {
#pragma omp target parallel for reduction(+ : n)
    for (int i = 0; i < 1000; i++)
      n += i;
  } else {
#pragma omp target map(n)
    n = fibonacci(n);
    EXPECT_EQ(n, 55);
  }
  return verdict();
}
