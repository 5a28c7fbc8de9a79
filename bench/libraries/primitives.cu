// primitives.c with CUB. Build it with `nvcc -O3 -arch=sm_90 -Xcompiler -fopenmp`.
#include "primitives.h"

#include <cub/cub.cuh>

enum { WARP = 32 };
constexpr unsigned ALL_LANES = ~0u;

__device__ static float shuffle(float x) { return __shfl_xor_sync(ALL_LANES, x, 1); }

// CUB leaves a total with the first thread only.
__device__ static float warp_reduce(float x) {
  __shared__ cub::WarpReduce<float>::TempStorage room[THREADS / WARP];
  return __shfl_sync(ALL_LANES, cub::WarpReduce<float>(room[threadIdx.x / WARP]).Sum(x), 0);
}

__device__ static float warp_scan(float x) {
  __shared__ cub::WarpScan<float>::TempStorage room[THREADS / WARP];
  cub::WarpScan<float>(room[threadIdx.x / WARP]).InclusiveSum(x, x);
  return x;
}

__device__ static float team_reduce(float x) {
  __shared__ cub::BlockReduce<float, THREADS>::TempStorage room;
  __shared__ float total;
  x = cub::BlockReduce<float, THREADS>(room).Sum(x);
  if (threadIdx.x == 0)
    total = x;
  __syncthreads();
  return total;
}

__device__ static float team_scan(float x) {
  using Scan = cub::BlockScan<float, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage room;
  Scan(room).InclusiveSum(x, x);
  __syncthreads();
  return x;
}

#define DEFINE(name, count)                                                                        \
  __global__ static void run_##name(long steps, int *is_wrong) {                                   \
    int thread = threadIdx.x;                                                                      \
    TAKE_STEPS(name, count, steps, *is_wrong);                                                     \
  }
PRIMITIVES(DEFINE)

int main() {
  int *is_wrong;
  check(!cudaMallocHost(&is_wrong, sizeof *is_wrong), "the set-up");
  *is_wrong = 0;
#define RUN(name, count)                                                                           \
  TIME("CUB: " #name, STEPS, run_##name<<<TEAMS, THREADS>>>(STEPS, is_wrong);                      \
       check(!cudaDeviceSynchronize() && !*is_wrong, #name));
  PRIMITIVES(RUN)
  return 0;
}
