// The rest of the test double of libcuda.so.1: every symbol that Ferry loads, unless cuda_double.c
// defines it.
#include "backend/cuda/driver.h"

#include <stdlib.h>

#define STUB(name, suffix, ...)                                                                    \
  int name(void) __asm__(#name suffix);                                                            \
  __attribute__((weak)) int name(void) {                                                           \
    fputs("error: the test double of libcuda has no " #name "\n", stderr);                         \
    abort();                                                                                       \
  }
CUDA_DRIVER_FUNCTIONS(STUB)
