// Twins of the reductions. One launch: each block leaves a partial result, and the last block
// folds them and writes the answer to pinned memory.
#include "crew.cuh"

#include <cfloat>
#include <deque>

namespace {

// An operation has RESULTS results. `pack` reduces the i-th 16 bytes of its input; `identity` and
// `combine` are those of result r.
template <int N> struct Values {
  double at[N];
};

struct Addition {
  static constexpr int RESULTS = 1;
  __device__ static double identity(int) { return 0; }
  __device__ static double combine(int, double l, double r) { return l + r; }
};

struct Sum : Addition {
  const double2 *x;
  __device__ Values<1> pack(size_t i) const {
    double2 pair = __ldg(x + i);
    return {{pair.x + pair.y}};
  }
};

struct Dot : Addition {
  const double2 *x, *y;
  __device__ Values<1> pack(size_t i) const {
    double2 l = __ldg(x + i), r = __ldg(y + i);
    return {{l.x * r.x + l.y * r.y}};
  }
};

template <class Part> struct TypedSum : Addition {
  const Pack<Part> *x;
  __device__ Values<1> pack(size_t i) const {
    Pack<Part> loaded = x[i];
    Part sum = 0;
    for (Part part : loaded.parts)
      sum += part;
    return {{(double)sum}};
  }
};

struct Max {
  static constexpr int RESULTS = 1;
  const float4 *x;
  __device__ static double identity(int) { return -DBL_MAX; }
  __device__ static double combine(int, double l, double r) { return l > r ? l : r; }
  __device__ Values<1> pack(size_t i) const {
    float4 quad = __ldg(x + i);
    return {{fmaxf(fmaxf(quad.x, quad.y), fmaxf(quad.z, quad.w))}};
  }
};

struct SumMinMax {
  enum { SUM, MIN, MAX, RESULTS };
  const double2 *x;
  __device__ static double identity(int result) {
    return result == SUM ? 0 : result == MIN ? DBL_MAX : -DBL_MAX;
  }
  __device__ static double combine(int result, double l, double r) {
    return result == SUM ? l + r : result == MIN ? fmin(l, r) : fmax(l, r);
  }
  __device__ Values<RESULTS> pack(size_t i) const {
    double2 pair = __ldg(x + i);
    return {{pair.x + pair.y, fmin(pair.x, pair.y), fmax(pair.x, pair.y)}};
  }
};

template <class Op> struct Accumulator {
  static constexpr int N = Op::RESULTS;
  Values<N> values;

  __device__ Accumulator() {
    for (int r = 0; r < N; r++)
      values.at[r] = Op::identity(r);
  }

  __device__ void add(const Values<N> &other) {
    for (int r = 0; r < N; r++)
      values.at[r] = Op::combine(r, values.at[r], other.at[r]);
  }

  __device__ void fold_warp() {
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2) {
      Values<N> other;
      for (int r = 0; r < N; r++)
        other.at[r] = __shfl_xor_sync(ALL_LANES, values.at[r], distance);
      add(other);
    }
  }

  // Leaves the block's result in thread 0. Two calls need a barrier between them.
  __device__ void fold_block() {
    __shared__ Values<N> warps[BLOCK / WARP];
    fold_warp();
    if (threadIdx.x % WARP == 0)
      warps[threadIdx.x / WARP] = values;
    __syncthreads();
    if (threadIdx.x < WARP) {
      values = threadIdx.x < BLOCK / WARP ? warps[threadIdx.x] : Accumulator().values;
      fold_warp();
    }
  }
};

// Loads that a thread has in flight: enough to fill the memory system at half occupancy.
constexpr unsigned LOADS = 4;

template <class Op>
__global__ void __launch_bounds__(BLOCK, 2)
    reduce(Op op, size_t packs, Values<Op::RESULTS> *partials, Signal signal) {
  Accumulator<Op> total;
  size_t i = (size_t)blockIdx.x * BLOCK * LOADS + threadIdx.x;
#pragma unroll 1
  for (; i + (LOADS - 1) * BLOCK < packs; i += grid_threads() * LOADS) {
    Values<Op::RESULTS> loaded[LOADS];
    for (unsigned k = 0; k < LOADS; k++)
      loaded[k] = op.pack(i + k * BLOCK);
    for (unsigned k = 0; k < LOADS; k++)
      total.add(loaded[k]);
  }
  // Only the block that owns the last, partly filled stretch has anything left.
#pragma unroll 1
  for (; i < packs; i += BLOCK)
    total.add(op.pack(i));
  total.fold_block();

  if (gridDim.x > 1) {
    if (threadIdx.x == 0)
      partials[blockIdx.x] = total.values;
    if (!__syncthreads_or(threadIdx.x == 0 && signal.count_block_out()))
      return;
    total = Accumulator<Op>();
    for (unsigned block = threadIdx.x; block < gridDim.x; block += BLOCK)
      total.add(partials[block]);
    total.fold_block();
  }
  if (threadIdx.x == 0)
    for (int r = 0; r < Op::RESULTS; r++)
      signal.slots[r] = total.values.at[r];
}

template <class Op> class Reduction {
  static_assert(Op::RESULTS <= Mailbox::SLOTS);

public:
  Reduction(Op operation, size_t count)
      : op(operation), packs(count),
        partials(std::min(divide_up(packs, BLOCK * LOADS), blocks_per_wave(reduce<Op>))) {}

  Values<Op::RESULTS> operator()() {
    launch(reduce<Op>, partials.n, BLOCK, op, packs, partials.data, mailbox.arm());
    Values<Op::RESULTS> results;
    for (int r = 0; r < Op::RESULTS; r++)
      results.at[r] = mailbox.await(r);
    return results;
  }

private:
  Op op;
  size_t packs;
  Resident<Values<Op::RESULTS>> partials; // One for each block.
  Mailbox mailbox;
};

} // namespace

void job_sum(bench *b) {
  Resident<double> x(SERIES_X, b->n);
  Reduction sum(Sum{{}, x.as<double2>()}, b->n / 2);
  double expected = bench_total(b, b->n, x_at);
  while (bench_repeat(b))
    bench_expect(b, "the sum", sum().at[0], expected);
}

template <class Part> static void time_typed_sum(bench *b, size_t n) {
  Marked<Part> x(n);
  Reduction sum(TypedSum<Part>{{}, x.data}, x.n);
  while (bench_repeat(b))
    bench_expect(b, "the sum", sum().at[0], marks_below(n));
}

#define DEFINE_JOB(name, Part, parts)                                                              \
  void job_sum_##name(bench *b) { time_typed_sum<Part>(b, b->n * (parts)); }
FOR_EACH_TYPE(DEFINE_JOB)

void job_dot(bench *b) {
  Resident<double> x(SERIES_X, b->n), y(SERIES_Y, b->n);
  Reduction dot(Dot{{}, x.as<double2>(), y.as<double2>()}, b->n / 2);
  double expected = bench_total(b, b->n, dot_at);
  while (bench_repeat(b))
    bench_expect(b, "the dot product", dot().at[0], expected);
}

void job_max(bench *b) {
  Resident<float> x(SERIES_SPIKED, b->n);
  Reduction greatest(Max{x.as<float4>()}, b->n / 4);
  while (bench_repeat(b))
    bench_expect(b, "the maximum", greatest().at[0], SPIKE);
}

void job_sum_min_max(bench *b) {
  Resident<double> x(SERIES_SPIKED, b->n);
  Reduction all(SumMinMax{x.as<double2>()}, b->n / 2);
  double expected = bench_total(b, b->n, spiked_at);
  while (bench_repeat(b)) {
    auto results = all();
    bench_expect(b, "the sum", results.at[SumMinMax::SUM], expected);
    bench_expect(b, "the minimum", results.at[SumMinMax::MIN], -SPIKE);
    bench_expect(b, "the maximum", results.at[SumMinMax::MAX], SPIKE);
  }
}

void job_threads(bench *b) {
  Resident<double> x(SERIES_X, b->width);
  double expected = bench_total(b, x.n, x_at);
  std::deque<Reduction<Sum>> sums;
  for (int member = 0; member < HOST_THREADS; member++)
    sums.emplace_back(Sum{{}, x.as<double2>()}, x.n / 2);
  Crew crew(HOST_THREADS);
  while (bench_repeat(b)) {
    std::atomic<size_t> right{0};
    crew.run([&](int member) {
      for (size_t k = 0; k < b->n; k++)
        right += sums[member]().at[0] == expected;
    });
    bench_expect(b, "the number of right sums", right, HOST_THREADS * b->n);
  }
}
