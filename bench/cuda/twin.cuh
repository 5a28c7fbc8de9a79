// What the CUDA twins share: memory, and the quickest way for the host to learn that a kernel is
// done. Everything is queued on the calling thread's own stream.
#ifndef BENCH_CUDA_TWIN_CUH
#define BENCH_CUDA_TWIN_CUH

#include "../constructs/constructs.h"
#include "../problems.h"

#include <algorithm>
#include <atomic>
#include <cuda_runtime.h>

#define CHECK(call) check_status((call), #call)

inline void check_status(cudaError_t status, const char *call) {
  if (status != cudaSuccess)
    bench_die("%s: %s", call, cudaGetErrorString(status));
}

constexpr unsigned WARP = 32, ALL_LANES = 0xffffffff;
constexpr unsigned BLOCK = 512; // Large blocks leave fewer to count when a grid signals its end.

constexpr size_t divide_up(size_t n, size_t divisor) { return (n + divisor - 1) / divisor; }

__device__ inline size_t grid_thread() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline size_t grid_threads() { return (size_t)gridDim.x * blockDim.x; }

template <class Kernel, class... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  kernel<<<grid, block, 0, cudaStreamPerThread>>>(arguments...);
  CHECK(cudaGetLastError());
}

inline void wait_for_stream() { CHECK(cudaStreamSynchronize(cudaStreamPerThread)); }

// How many blocks of `kernel` the device holds at once.
template <class Kernel> size_t blocks_per_wave(Kernel kernel) {
  int processors, blocks;
  CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, BLOCK, 0));
  return (size_t)processors * blocks;
}

// ---- Memory

struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(const Uncopyable &) = delete;
  Uncopyable &operator=(const Uncopyable &) = delete;
};

// With unified addressing, kernels reach this memory through the same pointer.
template <class T> struct Pinned : Uncopyable {
  T *data;

  explicit Pinned(size_t n) { CHECK(cudaMallocHost(&data, n * sizeof(T))); }
  ~Pinned() { CHECK(cudaFreeHost(data)); }
};

template <class T> __global__ void generate(T *array, size_t n, series which) {
  if (size_t i = grid_thread(); i < n)
    array[i] = input(which, i, n);
}

template <class T> struct Resident : Uncopyable {
  T *data;
  size_t n;

  // Starts as all ones, which is a NaN as a float and as a double.
  explicit Resident(size_t count) : n(count) {
    CHECK(cudaMalloc(&data, n * sizeof(T)));
    set_bytes(0xff);
  }

  Resident(series which, size_t count) : Resident(count) {
    launch(generate<T>, divide_up(n, BLOCK), BLOCK, data, n, which);
    wait_for_stream();
  }

  ~Resident() { CHECK(cudaFree(data)); }

  void set_bytes(int value) {
    CHECK(cudaMemsetAsync(data, value, n * sizeof(T), cudaStreamPerThread));
    wait_for_stream();
  }

  // The same storage, for 16-byte loads and stores.
  template <class Wide> Wide *as() const { return reinterpret_cast<Wide *>(data); }

  void check(bench *b, bench_formula *expected) const {
    double *copy = bench_array(b, divide_up(n * sizeof(T), sizeof(double)), bench_poison);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(copy, data, n * sizeof(T), cudaMemcpyDeviceToHost));
    bench_check(b, copy, sizeof(T), n, expected);
    free(copy);
  }
};

template <class Part> struct alignas(16) Pack {
  Part parts[16 / sizeof(Part)];
};

template <class Part> __global__ void put_marks(Part *array, size_t n) {
  if (size_t i = grid_thread(); i < n)
    array[i] = mark(i);
}

// n marks, and zeros to the end of the last pack.
template <class Part> struct Marked : Resident<Pack<Part>> {
  explicit Marked(size_t count)
      : Resident<Pack<Part>>(divide_up(count * sizeof(Part), sizeof(Pack<Part>))) {
    this->set_bytes(0);
    launch(put_marks<Part>, divide_up(count, BLOCK), BLOCK, this->template as<Part>(), count);
    wait_for_stream();
  }
};

// ---- Completion
//
// Spinning on pinned memory beats waiting for the stream by about 2 us. The host poisons the slots
// of a mailbox and launches. Blocks count themselves out, and the last one overwrites the slots.
// A slot is its own flag, since an aligned 8-byte store arrives whole, so a scalar result needs no
// fence at system scope.

// The kernel's end of a mailbox. A null one signals nothing.
struct Signal {
  volatile double *slots;
  unsigned *blocks_done; // Wraps to zero with the last block, ready for the next launch.

  // For one thread of each block. True in the last block, which then sees what the others wrote.
  __device__ bool count_block_out() const {
    __threadfence();
    bool last = atomicInc(blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
    return last;
  }

  // For every thread of a kernel whose results stay on the device.
  __device__ void finish() const {
    if (!slots)
      return;
    __syncthreads();
    if (threadIdx.x == 0 && (gridDim.x == 1 || count_block_out()))
      slots[0] = 1;
  }

  // For every thread of a kernel that has written to pinned memory.
  __device__ void publish() const {
    __syncthreads();
    if (threadIdx.x != 0)
      return;
    __threadfence_system();
    if (gridDim.x > 1) {
      if (!count_block_out())
        return;
      __threadfence_system();
    }
    slots[0] = 1;
  }
};

class Mailbox {
public:
  static constexpr int SLOTS = 4;

  Mailbox() { blocks_done.set_bytes(0); }

  Signal arm() {
    volatile double *armed = slots.data;
    for (int i = 0; i < SLOTS; i++)
      armed[i] = POISON;
    return {armed, blocks_done.data};
  }

  double await(int slot = 0) {
    volatile double *value = slots.data + slot;
    for (unsigned spins = 1; __builtin_isnan(*value); spins++)
      if (spins % SPINS_PER_QUERY == 0 && stream_is_idle() && __builtin_isnan(*value))
        bench_die("a kernel ended without a result");
    std::atomic_thread_fence(std::memory_order_acquire);
    return *value;
  }

private:
  // A kernel that faults never writes. Asking the driver is slow, so it happens every few ms.
  static constexpr unsigned SPINS_PER_QUERY = 1 << 22;

  static bool stream_is_idle() {
    cudaError_t status = cudaStreamQuery(cudaStreamPerThread);
    if (status != cudaErrorNotReady)
      check_status(status, "cudaStreamQuery");
    return status == cudaSuccess;
  }

  Pinned<double> slots{SLOTS};
  Resident<unsigned> blocks_done{1};
};

// Runs a grid-stride kernel whose last parameter is a Signal, and waits for it. A short kernel
// gets one wave of blocks and signals. A long one streams fastest with one item per thread, and
// then counting its blocks would cost more than the signal saves.
template <class Kernel> class Loop {
public:
  Loop(Kernel body, size_t items) : kernel(body), blocks(divide_up(items, BLOCK)) {
    size_t wave = blocks_per_wave(kernel);
    is_short = blocks <= SHORT_WAVES * wave;
    if (is_short)
      blocks = std::min(blocks, wave);
  }

  template <class... Arguments> void operator()(Arguments... arguments) {
    launch(kernel, blocks, BLOCK, arguments..., is_short ? mailbox.arm() : Signal{});
    if (is_short)
      mailbox.await();
    else
      wait_for_stream();
  }

private:
  static constexpr size_t SHORT_WAVES = 4;

  Kernel kernel;
  size_t blocks;
  bool is_short;
  Mailbox mailbox;
};

#endif
