// The first kernel of a plain CUDA program.
#ifndef BENCH_CUDA_START_CUH
#define BENCH_CUDA_START_CUH

#include "../start.h"
#include "twin.cuh"

template <class Kernel, class... Arguments>
double result_of(Kernel kernel, Arguments... arguments) {
  double *on_device, result;
  CHECK(cudaMalloc(&on_device, sizeof result));
  kernel<<<1, 1>>>(on_device, arguments...);
  CHECK(cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost));
  return result;
}

#endif
