// A mistake on one rank is an error on all, and writes nothing. A rank that dies ends the job.
// REQUIRES: mpi, O2
// UNSUPPORTED: sanitizer
// RUN: %compile -lferry-comm %mpi
// RUN: mpiexec -n 2 %t
// RUN: mpiexec -n 1 %t funneled
// RUN: not mpiexec -n 2 %t killed 2>&1 | FileCheck %s --check-prefix=KILLED
// RUN: not mpiexec -n 2 %t trapped 2>&1 | FileCheck %s --check-prefix=TRAPPED
// RUN: not mpiexec -n 2 %t freed 2>&1 | FileCheck %s --check-prefix=FREED
// KILLED: {{[Kk]illed}}
// TRAPPED: ferry: error: {{.*}}the kernel failed
// FREED: ferry: error: a kernel has used a window that was freed
#include "errors.h"

#include <ferry/comm.h>
#include <signal.h>

enum { BYTES = 64 };

static void check_host_calls(struct ferry_comm comm) {
  bool errs = comm.rank == 1;
  struct ferry_comm other = {0};
  EXPECT_EQ(ferry_comm_create(errs ? NULL : &other, MPI_COMM_WORLD, 0), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_comm_create(&other, MPI_COMM_WORLD, errs ? omp_get_initial_device() : 0),
            FERRY_BAD_DEVICE);
  EXPECT_EQ(ferry_comm_create(&other, MPI_COMM_NULL, 0), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_comm_fence(&other), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_comm_destroy(NULL), FERRY_NULL_POINTER);

  struct ferry_window window = {0};
  EXPECT_EQ(ferry_window_allocate(&window, &comm, BYTES + errs), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_window_allocate(errs ? NULL : &window, &comm, BYTES), FERRY_NULL_POINTER);
  EXPECT_EQ(ferry_window_allocate(&window, &comm, errs ? SIZE_MAX / 2 : BYTES),
            FERRY_OUT_OF_MEMORY);
  char *array = omp_target_alloc(BYTES, 0), on_host[BYTES];
  if (strncmp(ferry_device_target(0), "gfx", 3) != 0) {
    EXPECT_EQ(ferry_window_create(&window, &comm, errs ? on_host : array, BYTES),
              FERRY_NOT_DEVICE_MEMORY);
    EXPECT_EQ(ferry_window_create(&window, &comm, errs ? NULL : array, BYTES), FERRY_NULL_POINTER);
  }
  omp_target_free(array, 0);
  EXPECT(!window.base && !other.state);
  EXPECT_EQ(ferry_window_free(&window, &comm), FERRY_BAD_ARGUMENT);
}

static void check_kernel_calls(struct ferry_comm comm, struct ferry_window window) {
  struct ferry_comm other;
  struct ferry_window foreign;
  EXPECT_EQ(ferry_comm_create(&other, MPI_COMM_WORLD, 0), FERRY_SUCCESS);
  EXPECT_EQ(ferry_window_allocate(&foreign, &other, BYTES), FERRY_SUCCESS);
  memset(foreign.base, 1, BYTES);
#pragma omp target map(to : comm, window, foreign)
  {
    const struct ferry_window *w = &window;
    uint64_t ones[2] = {UINT64_MAX, UINT64_MAX}, value = 1;
#define REFUSED(call) DEVICE_EXPECT((call) == FERRY_BAD_ARGUMENT)
    REFUSED(ferry_put_inline(&comm, comm.size, w, 0, ones, 8, 0));
    REFUSED(ferry_put_inline(&comm, -1, w, 0, ones, 8, 0));
    REFUSED(ferry_put_inline(&comm, 0, w, 0, ones, 9, 0));
    REFUSED(ferry_put_inline(&comm, 0, w, BYTES - 7, ones, 8, 0));
    REFUSED(ferry_put_inline(&comm, 0, w, SIZE_MAX, ones, 8, 0));
    REFUSED(ferry_put_inline(&comm, 0, w, 0, ones, 8, FERRY_SIGNALS));
    REFUSED(ferry_put(&comm, 0, w, 0, &foreign, 0, 8, 0, 0));
    REFUSED(ferry_put(&comm, 0, w, 0, w, 1, BYTES, 0, 0));
    REFUSED(ferry_put(&comm, 0, w, 0, w, 0, 8, 0, FERRY_COUNTERS));
    REFUSED(ferry_signal(&comm, 0, FERRY_NONE, 1));
    REFUSED(ferry_wait_signal(&comm, FERRY_SIGNALS, 1, NULL));
    REFUSED(ferry_wait_counter(&comm, -1, 1, NULL));
    DEVICE_EXPECT(ferry_put(&comm, 0, NULL, 0, w, 0, 8, 0, 0) == FERRY_NULL_POINTER);
    DEVICE_EXPECT(ferry_put_inline(&comm, 0, w, 0, NULL, 8, 0) == FERRY_NULL_POINTER);
    DEVICE_EXPECT(ferry_flush(NULL) == FERRY_NULL_POINTER);
    DEVICE_EXPECT(ferry_wait_signal(&comm, 0, 0, &value) == FERRY_SUCCESS && value == 0);
  }
  ferry_comm_fence(&comm);
  EXPECT(memcmp(window.base, (char[BYTES]){0}, BYTES) == 0);
  EXPECT_EQ(ferry_comm_destroy(&other), FERRY_SUCCESS);
}

// Rank 0 waits for a signal that rank 1 does not live to send.
static void lose_a_rank(struct ferry_comm comm, struct ferry_window window, bool traps) {
#pragma omp target map(to : comm, window)
  if (comm.rank == 0)
    ferry_wait_signal(&comm, 0, 1, NULL);
  else if (traps)
    __builtin_trap();
  else if (window.bytes)
    ferry_put(&comm, 0, &window, 0, &window, 0, 1, 0, FERRY_NONE);
  raise(SIGKILL);
}

int main(int argc, char **argv) {
  struct ferry_comm comm;
  EXPECT_EQ(ferry_comm_create(&comm, MPI_COMM_WORLD, 0), FERRY_MPI_NOT_READY);
  int level;
  MPI_Init_thread(NULL, NULL, IS_CASE("funneled") ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE,
                  &level);
  EXPECT_EQ(ferry_comm_create(&comm, MPI_COMM_WORLD, 0),
            level == MPI_THREAD_MULTIPLE ? FERRY_SUCCESS : FERRY_MPI_NOT_READY);
  if (level == MPI_THREAD_MULTIPLE) {
    struct ferry_window window, stale;
    EXPECT_EQ(ferry_window_allocate(&window, &comm, BYTES), FERRY_SUCCESS);
    stale = window;
    EXPECT_EQ(ferry_window_free(&window, &comm), FERRY_SUCCESS);
    if (IS_CASE("killed") || IS_CASE("trapped"))
      lose_a_rank(comm, window, IS_CASE("trapped"));
    EXPECT_EQ(ferry_window_allocate(&window, &comm, BYTES), FERRY_SUCCESS);
    if (IS_CASE("freed"))
      lose_a_rank(comm, stale, false);
    check_host_calls(comm);
    check_kernel_calls(comm, window);
    EXPECT_EQ(ferry_comm_destroy(&comm), FERRY_SUCCESS);
  }
  MPI_Finalize();
  return verdict();
}
