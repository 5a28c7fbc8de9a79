// comm.c's round trips without the queue: the kernel ends, the host sends, and another kernel
// starts.
#include "timing.h"

#include <mpi.h>
#include <stdint.h>

enum { THREADS = 256 };

static uint64_t out[THREADS], in[THREADS];

static void send_to_self(long words) {
  MPI_Sendrecv(out, (int)words, MPI_UINT64_T, 0, 0, in, (int)words, MPI_UINT64_T, 0, 0,
               MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

// If the arrays are on the device already, the maps do nothing and the updates move the data.
static void bounce(long words, long trips) {
  for (long trip = 1; trip <= trips; trip++) {
#pragma omp target parallel for num_threads(THREADS) map(to : in[0 : words])                       \
    map(from : out[0 : words])
    for (long i = 0; i < words; i++)
      out[i] = trip == 1 ? 1 : in[i] + 1;
#pragma omp target update from(out[0 : words])
    send_to_self(words);
#pragma omp target update to(in[0 : words])
  }
  check(in[words - 1] == (uint64_t)trips, "the array that has gone round");
}

int main(int argc, char **argv) {
  MPI_Init(NULL, NULL);
  long trips = scaled(1000, argc, argv);
  TIME("relaunch: 8 bytes, mapped by each kernel", trips, bounce(1, trips));
  TIME("relaunch: 2 KiB, mapped by each kernel", trips, bounce(THREADS, trips));
#pragma omp target data map(alloc : in, out)
  {
    TIME("relaunch: 8 bytes, device arrays and updates", trips, bounce(1, trips));
    TIME("relaunch: 2 KiB, device arrays and updates", trips, bounce(THREADS, trips));
  }
  MPI_Finalize();
  return 0;
}
