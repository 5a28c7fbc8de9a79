// Starting a program that has 1,000 kernels and launches one of them.
#include "start.cuh"

template <int addend> __global__ void add(double *result, double value) {
  *result = value + addend;
}

void job_start_large(bench *b) {
  time_start(b, "start-1000", [](double value, int addend) {
#define NAME(addend) add<addend>,
    static void (*const kernels[])(double *, double) = {THOUSAND(NAME)};
    return result_of(kernels[addend - 1000], value);
  });
}
