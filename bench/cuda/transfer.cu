// Twins of the jobs that move data. The user's arrays stay pageable, as they are under OpenMP.
// Small data is packed into pinned memory, where the kernel works on it in place.
#include "crew.cuh"

#include <memory>

namespace {

// The driver stages pageable memory on one thread, which cannot keep the bus full. Here each of
// several threads copies one chunk on the host while its other chunk is on the bus.
class Stager {
public:
  void to_device(void *device, const void *host, size_t bytes) {
    crew.run([&](int member) {
      int turn = 0;
      for (size_t at = member * CHUNK; at < bytes; at += STRIDE, turn ^= 1) {
        Lane &lane = lanes[member][turn];
        lane.wait();
        memcpy(lane.buffer.data, (const char *)host + at, length(at, bytes));
        lane.copy((char *)device + at, lane.buffer.data, length(at, bytes), cudaMemcpyHostToDevice);
      }
      for (Lane &lane : lanes[member])
        lane.wait();
    });
  }

  void to_host(void *host, const void *device, size_t bytes) {
    crew.run([&](int member) {
      auto request = [&](Lane &lane, size_t at) {
        if (at < bytes)
          lane.copy(lane.buffer.data, (const char *)device + at, length(at, bytes),
                    cudaMemcpyDeviceToHost);
      };
      int turn = 0;
      request(lanes[member][turn], member * CHUNK);
      for (size_t at = member * CHUNK; at < bytes; at += STRIDE, turn ^= 1) {
        request(lanes[member][turn ^ 1], at + STRIDE);
        Lane &lane = lanes[member][turn];
        lane.wait();
        memcpy((char *)host + at, lane.buffer.data, length(at, bytes));
      }
    });
  }

private:
  static constexpr int THREADS = 8;
  // Larger chunks mean fewer calls to the driver, and a longer wait for the first and the last.
  static constexpr size_t CHUNK = 2 * Mi, STRIDE = THREADS * CHUNK;

  static size_t length(size_t at, size_t bytes) { return std::min(CHUNK, bytes - at); }

  struct Lane {
    Pinned<char> buffer{CHUNK};
    cudaStream_t stream;

    Lane() { CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
    ~Lane() { CHECK(cudaStreamDestroy(stream)); }
    void wait() { CHECK(cudaStreamSynchronize(stream)); }
    void copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
      CHECK(cudaMemcpyAsync(to, from, bytes, kind, stream));
    }
  };

  Lane lanes[THREADS][2];
  Crew crew{THREADS};
};

__global__ void add_inputs(double *packed, double factor, size_t n, Signal signal) {
  if (size_t i = grid_thread(); i < n) {
    double sum = 0;
    for (size_t k = 0; k < MAPPED_INPUTS; k++)
      sum += packed[k * n + i];
    packed[MAPPED_INPUTS * n + i] = factor * sum;
  }
  signal.publish();
}

__global__ void increment(double2 *x, size_t pairs, Signal signal) {
  if (size_t i = grid_thread(); i < pairs) {
    double2 pair = x[i];
    x[i] = {pair.x + 1, pair.y + 1};
  }
  if (signal.slots)
    signal.publish();
}

void start_increment(double *x, size_t n, Signal signal) {
  launch(increment, divide_up(n / 2, BLOCK), BLOCK, (double2 *)x, n / 2, signal);
}

// Slices let the host's copies overlap the kernel's traffic over the bus.
void time_pinned_round_trip(bench *b, double *x) {
  constexpr size_t SLICES = 4;
  size_t n = b->n, slice = 2 * divide_up(n / 2, SLICES);
  auto length = [&](size_t at) { return std::min(slice, n - at); };
  Pinned<double> packed(n);
  Mailbox mailboxes[SLICES];
  while (bench_repeat(b)) {
    for (size_t at = 0; at < n; at += slice) {
      memcpy(packed.data + at, x + at, length(at) * sizeof(double));
      start_increment(packed.data + at, length(at), mailboxes[at / slice].arm());
    }
    for (size_t at = 0; at < n; at += slice) {
      mailboxes[at / slice].await();
      memcpy(x + at, packed.data + at, length(at) * sizeof(double));
    }
  }
}

void time_staged_round_trip(bench *b, double *x) {
  Resident<double> copy(b->n);
  Stager stager;
  while (bench_repeat(b)) {
    stager.to_device(copy.data, x, b->n * sizeof(double));
    start_increment(copy.data, b->n, Signal{});
    wait_for_stream();
    stager.to_host(x, copy.data, b->n * sizeof(double));
  }
}

__global__ void use_scratch(double *out, double *scratch, size_t n, double value, Signal signal) {
  *out = sum_through_ends(scratch, n, value);
  signal.finish();
}

// For one value, a kernel is quicker than a copy followed by a wait for the stream.
__global__ void load_value(const double *from, Signal signal) { signal.slots[0] = *from; }

__global__ void store_value(double *to, double value, Signal signal) {
  *to = value;
  signal.finish();
}

} // namespace

void job_map_eight(bench *b) {
  size_t n = b->n, bytes = n * sizeof(double);
  double *in[MAPPED_INPUTS];
  for (size_t k = 0; k < MAPPED_INPUTS; k++)
    in[k] = part_of_x(k, n);
  double *out = bench_array(b, n, bench_poison);
  Pinned<double> packed((MAPPED_INPUTS + 1) * n);
  Mailbox mailbox;
  while (bench_repeat(b)) {
    for (size_t k = 0; k < MAPPED_INPUTS; k++)
      memcpy(packed.data + k * n, in[k], bytes);
    launch(add_inputs, divide_up(n, BLOCK), BLOCK, packed.data, b->stamp, n, mailbox.arm());
    mailbox.await();
    memcpy(out, packed.data + MAPPED_INPUTS * n, bytes);
  }
  bench_check(b, out, sizeof *out, n, eight_at);
  free(out);
  for (double *array : in)
    free(array);
}

void job_map_tofrom(bench *b) {
  constexpr size_t STAGED_BYTES = 8 * Mi; // Less has too few chunks to share among threads.
  double *x = bench_array(b, b->n, x_at);
  if (b->n * sizeof(double) < STAGED_BYTES)
    time_pinned_round_trip(b, x);
  else
    time_staged_round_trip(b, x);
  bench_check(b, x, sizeof *x, b->n, incremented_at);
  free(x);
}

void job_threads_map(bench *b) {
  size_t n = b->width, bytes = n * sizeof(double);
  double *x = bench_array(b, HOST_THREADS * n, x_at);
  Pinned<double> packed(HOST_THREADS * n);
  Mailbox mailboxes[HOST_THREADS];
  Crew crew(HOST_THREADS);
  while (bench_repeat(b))
    crew.run([&](int member) {
      for (size_t k = 0, at = member * n; k < b->n; k++) {
        memcpy(packed.data + at, x + at, bytes);
        start_increment(packed.data + at, n, mailboxes[member].arm());
        mailboxes[member].await();
        memcpy(x + at, packed.data + at, bytes);
      }
    });
  bench_check(b, x, sizeof *x, HOST_THREADS * n, incremented_n_times_at);
  free(x);
}

void job_map_alloc(bench *b) {
  // By default the pool returns its memory to the system at every synchronisation.
  cudaMemPool_t pool;
  uint64_t keep_everything = UINT64_MAX;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
  Resident<double> out(1);
  Mailbox mailbox;
  while (bench_repeat(b)) {
    double *scratch;
    CHECK(cudaMallocAsync(&scratch, b->n * sizeof(double), cudaStreamPerThread));
    launch(use_scratch, 1, 1, out.data, scratch, b->n, b->stamp, mailbox.arm());
    CHECK(cudaFreeAsync(scratch, cudaStreamPerThread));
    mailbox.await();
  }
  out.check(b, ends_at);
}

// Written for CUDA, the deep copy becomes a gather into one flat array and a scatter back.
void job_mapper(bench *b) {
  record *records = make_records(b);
  Pinned<double> packed(b->n * b->width);
  Mailbox mailbox;
  while (bench_repeat(b)) {
    double *next = packed.data;
    for (record *r = records; r < records + b->n; r++)
      next = std::copy_n(r->values, r->length, next);
    start_increment(packed.data, next - packed.data, mailbox.arm());
    mailbox.await();
    next = packed.data;
    for (record *r = records; r < records + b->n; next += r->length, r++)
      std::copy_n(next, r->length, r->values);
  }
  check_and_free_records(b, records);
}

void job_update_from(bench *b) {
  size_t n = b->n;
  Resident<double> device(SERIES_X, n);
  double *x = bench_array(b, n, bench_poison);
  Mailbox mailbox;
  auto stager = n > 1 ? std::make_unique<Stager>() : nullptr;
  while (bench_repeat(b)) {
    x[n - 1] = POISON;
    if (stager) {
      stager->to_host(x, device.data, n * sizeof(double));
    } else {
      launch(load_value, 1, 1, device.data, mailbox.arm());
      x[0] = mailbox.await();
    }
    bench_expect(b, "the last element", x[n - 1], x_at(b, n - 1));
  }
  bench_check(b, x, sizeof *x, n, x_at);
  free(x);
}

void job_update_to(bench *b) {
  size_t n = b->n;
  Resident<double> device(n);
  double *x = bench_array(b, n, x_at);
  Mailbox mailbox;
  auto stager = n > 1 ? std::make_unique<Stager>() : nullptr;
  while (bench_repeat(b)) {
    x[n - 1] = b->stamp;
    if (stager) {
      stager->to_device(device.data, x, n * sizeof(double));
    } else {
      launch(store_value, 1, 1, device.data, x[0], mailbox.arm());
      mailbox.await();
    }
  }
  free(x);
  device.check(b, stamped_at);
}
