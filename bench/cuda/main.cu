// The twins are linked into few programs, since each carries its own copy of the CUDA runtime.
#include "twin.cuh"

int main(int argc, char **argv) {
  CHECK(cudaSetDevice(0));
  return bench_main(argc, argv);
}
