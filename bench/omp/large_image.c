// Starting a program that has 1,000 kernels and launches one of them.
#include "../start.h"
#include "program.h"

#define KERNEL(addend)                                                                             \
  static double add_##addend(double value) {                                                       \
    _Pragma("omp target map(tofrom : value)") value += addend;                                     \
    return value;                                                                                  \
  }
THOUSAND(KERNEL)

static double add(double value, int addend) {
#define NAME(addend) add_##addend,
  static double (*const kernels[])(double) = {THOUSAND(NAME)};
  return kernels[addend - 1000](value);
}

void job_start_large(struct bench *b) { time_start(b, "start-1000", add); }
