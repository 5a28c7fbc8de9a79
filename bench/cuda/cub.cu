// The sums as most CUDA programs do them: CUB's DeviceReduce, then a copy to the host.
#include "twin.cuh"

#include <cub/device/device_reduce.cuh>

void job_sum(bench *b) {
  Resident<double> x(SERIES_X, b->n), sum(1);
  Pinned<double> result(1);
  size_t scratch_bytes = 0;
  auto reduce = [&](void *scratch) {
    CHECK(cub::DeviceReduce::Sum(scratch, scratch_bytes, x.data, sum.data, (int)x.n,
                                 cudaStreamPerThread));
  };
  reduce(nullptr); // Only asks how much scratch space it needs.
  Resident<char> scratch(scratch_bytes);
  double expected = bench_total(b, b->n, x_at);
  while (bench_repeat(b)) {
    *result.data = POISON;
    reduce(scratch.data);
    CHECK(cudaMemcpyAsync(result.data, sum.data, sizeof(double), cudaMemcpyDeviceToHost,
                          cudaStreamPerThread));
    wait_for_stream();
    bench_expect(b, "the sum", *result.data, expected);
  }
}
