// Puts, signals, counters and flushes from inside kernels, between every pair of ranks and in both
// kinds of window. The ranks beyond two run in one variant.
// REQUIRES: mpi
// RUN: %compile -lferry-comm %mpi
// RUN: mpiexec -n 1 %t
// RUN: env FERRY_PROXY_SLOTS=2 mpiexec -n 2 %t
// RUN: %if sim && nvptx && O2 %{ mpiexec -n 3 %t && mpiexec -n 4 %t && mpiexec -n 8 %t %}
#include "offload.h"

#include <ferry/comm.h>
#include <string.h>

#define OK(call) DEVICE_EXPECT((call) == FERRY_SUCCESS)

// Each pair's share of a window takes more than one message.
enum { SHARE = 70000, THREADS = 2 * WARP_SIZE + 5, LAPS = 10 };
enum { DATA_CAME, VALUES_CAME, TOKEN, ADDED, WRITTEN };

static uint32_t datum(int from, int to, int index, int round) {
  return scramble(((uint64_t)(from * 100 + to) * 100 + round) << 32 | index);
}

// Every other round has short puts at odd places.
static int first_of(int round) { return round % 2 ? 3 : 0; }
static int end_of(int round) { return round % 2 ? 50 : SHARE; }

static void exchange(struct ferry_comm comm, struct ferry_window in, struct ferry_window out,
                     int round) {
  int first = first_of(round), end = end_of(round);
  size_t size = sizeof(uint32_t);
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(to : comm, in, out)
#pragma omp parallel
  {
    uint32_t *outgoing = out.base, *incoming = in.base;
    for (int peer = 0; peer < comm.size; peer++) {
#pragma omp for
      for (int i = first; i < end; i++)
        outgoing[peer * SHARE + i] = datum(comm.rank, peer, i, round);
#pragma omp masked
      OK(ferry_put(&comm, peer, &in, (comm.rank * SHARE + first) * size, &out,
                   (peer * SHARE + first) * size, (end - first) * size, DATA_CAME, round));
    }
    // The sources are spoilt as soon as that is allowed.
#pragma omp single
    OK(round % 2 ? ferry_flush(&comm) : ferry_wait_counter(&comm, round, comm.size, NULL));
#pragma omp for
    for (int i = 0; i < comm.size * (end - first); i++)
      outgoing[i / (end - first) * SHARE + first + i % (end - first)] = 0;
#pragma omp single
    OK(ferry_wait_signal(&comm, DATA_CAME, (uint64_t)comm.size * (round + 1), NULL));
    for (int peer = 0; peer < comm.size; peer++) {
#pragma omp for
      for (int i = first; i < end; i++)
        DEVICE_EXPECT(incoming[peer * SHARE + i] == datum(peer, comm.rank, i, round));
    }
  }
  EXPECT_EQ(ferry_comm_fence(&comm), FERRY_SUCCESS);
}

// Of each width, from all threads at once. The fence alone says that they have landed.
static void check_inline(struct ferry_comm comm, struct ferry_window in) {
  memset(in.base, 0, in.bytes);
  ferry_comm_fence(&comm);
#pragma omp target teams distribute parallel for collapse(2) map(to : comm, in)
  for (int i = 0; i < THREADS; i++) {
    for (int peer = 0; peer < comm.size; peer++) {
      uint64_t value = scramble(i + comm.rank);
      OK(ferry_put_inline(&comm, peer, &in, (comm.rank * THREADS + i) * sizeof value, &value, i % 9,
                          i % 2 ? VALUES_CAME : FERRY_NONE));
      OK(ferry_signal(&comm, peer, ADDED, (uint64_t)i << 33));
    }
  }
  ferry_comm_fence(&comm);
  for (int peer = 0; peer < comm.size; peer++) {
    for (int i = 0; i < THREADS; i++) {
      uint64_t expected = 0, value = scramble(i + peer);
      memcpy(&expected, &value, i % 9);
      EXPECT(((uint64_t *)in.base)[peer * THREADS + i] == expected);
    }
  }
  uint64_t values = 0, added = 0;
#pragma omp target map(to : comm) map(values, added)
  {
    OK(ferry_wait_signal(&comm, VALUES_CAME, 0, &values));
    OK(ferry_wait_signal(&comm, ADDED, 0, &added));
  }
  EXPECT(values == (uint64_t)comm.size * (THREADS / 2));
  EXPECT_EQ(added, (uint64_t)comm.size * (THREADS * (THREADS - 1) / 2) << 33);
  ferry_comm_fence(&comm);
}

// A token goes round the ranks within one kernel of each.
static void check_ring(struct ferry_comm comm, struct ferry_window in, uint64_t laps_before) {
#pragma omp target map(to : comm, in)
  for (int lap = 0; lap < LAPS; lap++) {
    int token = lap * comm.size + comm.rank;
    if (token) {
      OK(ferry_wait_signal(&comm, TOKEN, laps_before + lap + (comm.rank != 0), NULL));
      DEVICE_EXPECT(*(int *)in.base == token);
    }
    token++;
    OK(ferry_put_inline(&comm, (comm.rank + 1) % comm.size, &in, 0, &token, sizeof token, TOKEN));
  }
  ferry_comm_fence(&comm);
}

// Within one rank, a signal also orders two teams' own writes and reads.
static void check_between_teams(struct ferry_comm comm) {
  int written = 0;
#pragma omp target teams num_teams(2) map(to : comm) map(written)
  if (omp_get_team_num() == 1) {
    written = 1;
    OK(ferry_signal(&comm, comm.rank, WRITTEN, 1));
  } else {
    OK(ferry_wait_signal(&comm, WRITTEN, 1, NULL));
    DEVICE_EXPECT(written);
  }
}

int main(void) {
  int level;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
  struct ferry_comm comm;
  EXPECT_EQ(ferry_comm_create(&comm, MPI_COMM_WORLD, 0), FERRY_SUCCESS);
  size_t bytes = sizeof(uint32_t) * SHARE * comm.size;
  struct ferry_window pinned[2], resident[2];
  char *array = omp_target_alloc(2 * bytes, 0);
  bool is_amd = strncmp(ferry_device_target(0), "gfx", 3) == 0;
  for (int i = 0; i < 2; i++) {
    EXPECT_EQ(ferry_window_allocate(&pinned[i], &comm, bytes), FERRY_SUCCESS);
    EXPECT_EQ(ferry_window_create(&resident[i], &comm, array + i * bytes, bytes),
              is_amd ? FERRY_UNSUPPORTED : FERRY_SUCCESS);
  }
  for (int round = 0; round < (is_amd ? 2 : 4); round++) {
    struct ferry_window *windows = round < 2 ? pinned : resident;
    exchange(comm, windows[0], windows[1], round);
  }
  check_inline(comm, pinned[0]);
  check_between_teams(comm);
  check_ring(comm, pinned[0], 0);
  if (!is_amd)
    check_ring(comm, resident[0], LAPS);
  EXPECT_EQ(ferry_window_free(&pinned[1], &comm), FERRY_SUCCESS);
  // It is left to end the communicator.
  MPI_Finalize();
  omp_target_free(array, 0);
  return verdict();
}
