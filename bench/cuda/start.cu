// Starting a program. The driver loads only this file's device code.
#include "start.cuh"

__global__ void add(double *result, double value, int addend) { *result = value + addend; }

void job_start(bench *b) {
  time_start(b, "start", [](double value, int addend) { return result_of(add, value, addend); });
}
