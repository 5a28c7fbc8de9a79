// Twins of the jobs whose results stay on the device.
#include "twin.cuh"

__global__ static void empty(Signal signal) { signal.slots[0] = 1; }

void job_empty(bench *b) {
  Mailbox mailbox;
  while (bench_repeat(b)) {
    launch(empty, 1, 1, mailbox.arm());
    mailbox.await();
  }
}

__global__ static void triad(double2 *__restrict__ out, const double2 *__restrict__ x,
                             const double2 *__restrict__ y, double factor, size_t pairs,
                             Signal signal) {
#pragma unroll 1
  for (size_t i = grid_thread(); i < pairs; i += grid_threads()) {
    double2 left = x[i], right = y[i];
    out[i] = {left.x + factor * right.x, left.y + factor * right.y};
  }
  signal.finish();
}

void job_triad(bench *b) {
  Resident<double> x(SERIES_X, b->n), y(SERIES_Y, b->n), out(b->n);
  Loop loop(triad, b->n / 2);
  while (bench_repeat(b))
    loop(out.as<double2>(), x.as<double2>(), y.as<double2>(), b->stamp, b->n / 2);
  out.check(b, triad_at);
}

__global__ static void scale(float4 *__restrict__ out, const float4 *__restrict__ x, float factor,
                             size_t quads, Signal signal) {
#pragma unroll 1
  for (size_t i = grid_thread(); i < quads; i += grid_threads()) {
    float4 quad = x[i];
    out[i] = {factor * quad.x, factor * quad.y, factor * quad.z, factor * quad.w};
  }
  signal.finish();
}

void job_scale(bench *b) {
  Resident<float> x(SERIES_X, b->n), out(b->n);
  Loop loop(scale, b->n / 4);
  while (bench_repeat(b))
    loop(out.as<float4>(), x.as<float4>(), (float)b->stamp, b->n / 4);
  out.check(b, scale_at);
}

template <class Part>
__global__ static void add(Pack<Part> *__restrict__ out, const Pack<Part> *__restrict__ x,
                           Part addend, size_t packs, Signal signal) {
#pragma unroll 1
  for (size_t i = grid_thread(); i < packs; i += grid_threads()) {
    Pack<Part> pack = x[i];
    for (Part &part : pack.parts)
      part += addend;
    out[i] = pack;
  }
  signal.finish();
}

template <class Part>
__global__ static void find_wrong(const Part *out, size_t n, int addend, int *has_wrong) {
  if (size_t i = grid_thread(); i < n && out[i] != mark(i) + addend)
    *has_wrong = true;
}

template <class Part> static void time_add(bench *b, size_t n) {
  Marked<Part> x(n), out(n);
  Loop loop(add<Part>, x.n);
  while (bench_repeat(b))
    loop(out.data, x.data, (Part)small_stamp(b), x.n);
  Pinned<int> has_wrong(1);
  *has_wrong.data = false;
  launch(find_wrong<Part>, divide_up(n, BLOCK), BLOCK, out.template as<Part>(), n, small_stamp(b),
         has_wrong.data);
  wait_for_stream();
  bench_expect(b, "whether an element is wrong", *has_wrong.data, false);
}

#define DEFINE_JOB(name, Part, parts)                                                              \
  void job_add_##name(bench *b) { time_add<Part>(b, b->n * (parts)); }
FOR_EACH_TYPE(DEFINE_JOB)

// The GPU hands out blocks as it has room for them, which is CUDA's dynamic schedule.
__global__ static void accumulate(double *__restrict__ y, const double *__restrict__ x, size_t n,
                                  Signal signal) {
  for (size_t i = grid_thread(); i < n; i += grid_threads())
    y[i] += x[i];
  signal.finish();
}

void job_dynamic(bench *b) {
  Resident<double> x(SERIES_X, b->n), y(SERIES_Y, b->n);
  Loop loop(accumulate, b->n);
  while (bench_repeat(b))
    loop(y.data, x.data, b->n);
  y.check(b, dynamic_at);
}

void job_guided(bench *b) { job_dynamic(b); }

// Planes per thread: more of them save loads, and leave fewer threads to hide the latency.
constexpr int STENCIL_DEPTH = 8;

// A thread walks up a column of the grid with its vertical neighbours in registers. Threads cover
// a plane in storage order, faces included, so that every warp's accesses are aligned.
__global__ static void stencil(double *__restrict__ out, const double *__restrict__ in,
                               double factor, int planes, int row) {
  int plane = row * row, point = grid_thread(), y = point / row, x = point % row;
  if (y == 0 || y >= row - 1 || x == 0 || x == row - 1)
    return;
  int bottom = 1 + blockIdx.y * STENCIL_DEPTH;
  double column[STENCIL_DEPTH + 2];
#pragma unroll
  for (int k = 0; k < STENCIL_DEPTH + 2; k++)
    column[k] = in[min(bottom - 1 + k, planes - 1) * plane + point];
#pragma unroll
  for (int k = 0; k < STENCIL_DEPTH; k++) {
    // Past the top this repeats the last plane's loads, since a branch would serialise them all.
    int i = min(bottom + k, planes - 2) * plane + point;
    double sum = in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + column[k] + column[k + 2];
    if (bottom + k < planes - 1)
      out[i] = factor * sum;
  }
}

void job_stencil(bench *b) {
  constexpr unsigned THREADS = 256;
  size_t plane = b->width * b->width;
  Resident<double> in(SERIES_X, b->n * plane), out(b->n * plane);
  dim3 grid(divide_up(plane, THREADS), divide_up(b->n - 2, STENCIL_DEPTH));
  while (bench_repeat(b)) {
    launch(stencil, grid, THREADS, out.data, in.data, b->stamp, (int)b->n, (int)b->width);
    wait_for_stream();
  }
  out.check(b, stencil_at);
}

// Pairs of matrix elements that a lane has in flight. A row is a whole number of such steps.
constexpr unsigned GEMV_LOADS = 4;

template <unsigned LANES_PER_ROW>
__global__ static void gemv(double *__restrict__ out, const double2 *__restrict__ matrix,
                            const double2 *__restrict__ vector, double factor, size_t rows,
                            unsigned pairs) {
  size_t i = grid_thread() / LANES_PER_ROW;
  unsigned lane = threadIdx.x % LANES_PER_ROW;
  double sum = 0;
  if (i < rows) {
    const double2 *row = matrix + i * pairs;
#pragma unroll 1
    for (unsigned j = lane; j < pairs; j += GEMV_LOADS * LANES_PER_ROW) {
      double2 elements[GEMV_LOADS];
#pragma unroll
      for (unsigned k = 0; k < GEMV_LOADS; k++)
        elements[k] = __ldcs(row + j + k * LANES_PER_ROW); // Leaves the cache to the vector.
#pragma unroll
      for (unsigned k = 0; k < GEMV_LOADS; k++) {
        double2 weight = vector[j + k * LANES_PER_ROW];
        sum += elements[k].x * weight.x + elements[k].y * weight.y;
      }
    }
  }
  for (unsigned distance = LANES_PER_ROW / 2; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(ALL_LANES, sum, distance);
  if (i < rows && lane == 0)
    out[i] = factor * sum;
}

void job_gemv(bench *b) {
  constexpr unsigned THREADS = 128, NARROW = 8;
  unsigned pairs = b->width / 2;
  bool is_wide = pairs % (GEMV_LOADS * WARP) == 0;
  if (b->width % (2 * GEMV_LOADS * NARROW))
    bench_die("gemv cannot take rows of %zu", b->width);
  Resident<double> matrix(SERIES_X, b->n * b->width), vector(SERIES_Y, b->width), out(b->n);
  size_t blocks = divide_up(b->n * (is_wide ? WARP : NARROW), THREADS);
  while (bench_repeat(b)) {
    launch(is_wide ? gemv<WARP> : gemv<NARROW>, blocks, THREADS, out.data, matrix.as<double2>(),
           vector.as<double2>(), b->stamp, b->n, pairs);
    wait_for_stream();
  }
  out.check(b, gemv_at);
}

__global__ static void team_local(double *out, const double *in, double factor) {
  __shared__ double tile[2][TILE];
  unsigned j = threadIdx.x;
  double value = in[grid_thread()];
  for (int sweep = 0; sweep < TILE_SWEEPS; sweep++) {
    tile[sweep % 2][j] = value;
    __syncthreads();
    value += tile[sweep % 2][(j + 1) % TILE];
  }
  out[grid_thread()] = factor * value;
}

void job_team_local(bench *b) {
  Resident<double> in(SERIES_X, b->n * TILE), out(b->n * TILE);
  while (bench_repeat(b)) {
    launch(team_local, b->n, (unsigned)TILE, out.data, in.data, b->stamp);
    wait_for_stream();
  }
  out.check(b, team_local_at);
}

__global__ static void use_heap(double *out, double factor, size_t n) {
  if (size_t i = grid_thread(); i < n)
    out[i] = sum_through_heap(i, factor);
}

void job_malloc(bench *b) {
  constexpr unsigned THREADS = 128;
  Resident<double> out(b->n);
  while (bench_repeat(b)) {
    launch(use_heap, divide_up(b->n, THREADS), THREADS, out.data, b->stamp, b->n);
    wait_for_stream();
  }
  out.check(b, heap_at);
}

__global__ static void chain_link(double *x, double k, size_t n, Signal signal) {
  if (size_t i = grid_thread(); i < n)
    x[i] = k - x[i];
  signal.finish();
}

// Launched one by one, as the OpenMP program does: a graph would need the chain in advance.
void job_chain(bench *b) {
  Resident<double> x(SERIES_X, b->width);
  Mailbox mailbox;
  while (bench_repeat(b)) {
    for (size_t k = 0; k < b->n; k++)
      launch(chain_link, divide_up(x.n, BLOCK), BLOCK, x.data, (double)k, x.n,
             k == b->n - 1 ? mailbox.arm() : Signal{});
    mailbox.await();
  }
  x.check(b, chain_at);
}
