// Communication from inside a kernel, on one rank in loopback. relaunch.c is the other way.
#include "timing.h"

#include <ferry/comm.h>

enum { THREADS = 256, LARGE_BYTES = 16 << 20 };

static struct ferry_comm shared_comm;
static uint64_t signalled;

// Each trip sends what the last has brought, plus one.
static void bounce_inline(struct ferry_window window, long trips) {
  struct ferry_comm comm = shared_comm;
  uint64_t before = signalled, value = 0;
#pragma omp target map(to : comm, window) map(value)
  {
    struct ferry_comm own = comm;
    struct ferry_window to = window;
    uint64_t next = 0;
    for (long i = 1; i <= trips; i++) {
      next++;
      ferry_put_inline(&own, own.rank, &to, 0, &next, sizeof next, 0);
      ferry_wait_signal(&own, 0, before + i, NULL);
      next = *(uint64_t *)to.base;
    }
    value = next;
  }
  signalled += trips;
  check(value == (uint64_t)trips, "the value that has gone round");
}

static void bounce_signal(long trips) {
  struct ferry_comm comm = shared_comm;
  uint64_t before = signalled;
#pragma omp target map(to : comm)
  {
    struct ferry_comm own = comm;
    for (long i = 1; i <= trips; i++) {
      ferry_signal(&own, own.rank, 0, 1);
      ferry_wait_signal(&own, 0, before + i, NULL);
    }
  }
  signalled += trips;
}

// Likewise for `words`, from the window's first half to its second. Given a device `array`, the
// data lives there, and the team copies it to and from the window.
static void bounce(struct ferry_window window, uint64_t *array, long words, long trips) {
  struct ferry_comm comm = shared_comm;
  uint64_t before = signalled, last = 0;
#pragma omp target parallel num_threads(THREADS) map(to : comm, window) map(last)                  \
    is_device_ptr(array)
  {
    uint64_t *out = window.base, *in = out + words;
    for (long trip = 1; trip <= trips; trip++) {
#pragma omp for schedule(static, 1)
      for (long i = 0; i < words; i++)
        out[i] = trip == 1 ? 1 : (array ? array : in)[i] + 1;
#pragma omp single
      {
        ferry_put(&comm, comm.rank, &window, words * sizeof *in, &window, 0, words * sizeof *in, 0,
                  FERRY_NONE);
        ferry_wait_signal(&comm, 0, before + trip, NULL);
      }
      if (array) {
#pragma omp for schedule(static, 1)
        for (long i = 0; i < words; i++)
          array[i] = in[i];
      }
    }
#pragma omp masked
    last = in[words - 1];
  }
  signalled += trips;
  check(last == (uint64_t)trips, "the array that has gone round");
}

static void put_large(struct ferry_window window) {
  struct ferry_comm comm = shared_comm;
#pragma omp target map(to : comm, window)
  ferry_put(&comm, comm.rank, &window, LARGE_BYTES, &window, 0, LARGE_BYTES, FERRY_NONE,
            FERRY_NONE);
  ferry_comm_fence(&comm);
}

static void flood(struct ferry_window window, long puts) {
  struct ferry_comm comm = shared_comm;
  ((long *)window.base)[puts - 1] = -1;
#pragma omp target teams distribute parallel for map(to : comm, window)
  for (long i = 0; i < puts; i++)
    ferry_put_inline(&comm, comm.rank, &window, i * sizeof i, &i, sizeof i, FERRY_NONE);
  ferry_comm_fence(&comm);
  check(((long *)window.base)[puts - 1] == puts - 1, "the last put");
}

int main(int argc, char **argv) {
  int level, device = omp_get_default_device();
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
  struct ferry_window pinned, resident;
  void *array = omp_target_alloc(2 * LARGE_BYTES, device);
  check(!ferry_comm_create(&shared_comm, MPI_COMM_SELF, device) &&
            !ferry_window_allocate(&pinned, &shared_comm, 2 * LARGE_BYTES),
        "the set-up");
  long trips = scaled(1000, argc, argv), puts = scaled(1 << 20, argc, argv);
  TIME("in the kernel: round trip of a signal", trips, bounce_signal(trips));
  TIME("in the kernel: 8 bytes inline, pinned window", trips, bounce_inline(pinned, trips));
  TIME("in the kernel: 8 bytes, pinned window", trips, bounce(pinned, NULL, 1, trips));
  TIME("in the kernel: 2 KiB, pinned window", trips, bounce(pinned, NULL, THREADS, trips));
  TIME("in the kernel: 2 KiB of a device array, pinned window", trips,
       bounce(pinned, array, THREADS, trips));
  TIME("in the kernel: inline puts from a thread each", puts, flood(pinned, puts));
  TIME("in the kernel: a put of 16 MiB, pinned window", 1, put_large(pinned));
  if (ferry_window_create(&resident, &shared_comm, array, 2 * LARGE_BYTES) == FERRY_SUCCESS) {
    TIME("in the kernel: 8 bytes inline, device window", trips, bounce_inline(resident, trips));
    TIME("in the kernel: 2 KiB, device window", trips, bounce(resident, NULL, THREADS, trips));
    TIME("in the kernel: a put of 16 MiB, device window", 1, put_large(resident));
  }
  MPI_Finalize();
  return 0;
}
