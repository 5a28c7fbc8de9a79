// A wrong argument on any one rank is the same error on all, and nothing is written. A rank that
// dies while the others wait for it ends the job.
// REQUIRES: mpi, O2, !double
// UNSUPPORTED: sanitizer
// RUN: %compile -lferry-collective %mpi -lm
// RUN: mpiexec -n %if sim %{3%} %else %{2%} %t
// RUN: not mpiexec -n 2 %t die 2>&1 | FileCheck %s --implicit-check-not=returned
// CHECK-DAG: rank 1 dies
// CHECK-DAG: signal 9
// RUN: %if sim %{ env FERRY_SIM_MEMORY=64M mpiexec -n 2 %t full %}
#include "reduction.h"

#include <ferry/collective.h>
#include <signal.h>

enum { N = 24 };
enum routine { ALLREDUCE, REDUCE_SCATTER, ALLGATHER, ADASUM, ROUTINES };

struct call {
  enum routine routine;
  char *result, *input;
  size_t lengths[2];
  enum ferry_type type;
  enum ferry_reduction reduction;
  int device;
};

static int rank, ranks;

static enum ferry_status make(struct call c, MPI_Comm comm) {
  size_t count = c.lengths[0] + c.lengths[1];
  switch (c.routine) {
  case ALLREDUCE:
    return ferry_allreduce(c.result, c.input, count, c.type, c.reduction, comm, c.device);
  case REDUCE_SCATTER:
    return ferry_reduce_scatter(c.result, c.input, count, c.type, c.reduction, comm, c.device);
  case ALLGATHER:
    return ferry_allgather(c.result, c.input, count, c.type, comm, c.device);
  default:
    return ferry_adasum(c.result, c.input, c.lengths, 2, c.type, comm, c.device);
  }
}

#define EXPECT_ERROR(status, ...)                                                                  \
  do {                                                                                             \
    struct call call = good;                                                                       \
    if (rank == culprit)                                                                           \
      __VA_ARGS__;                                                                                 \
    EXPECT_EQ(make(call, MPI_COMM_WORLD), status);                                                 \
  } while (0)

static void check_arguments(struct call good, int culprit) {
  CASE("routine %d, rank %d, culprit %d", good.routine, rank, culprit);
  static float on_host[1024];
  EXPECT_ERROR(FERRY_BAD_TYPE, call.type = FERRY_INT32);
  EXPECT_ERROR(FERRY_BAD_TYPE, call.type = FERRY_HALF);
  EXPECT_ERROR(FERRY_NULL_POINTER, call.input = NULL);
  EXPECT_ERROR(FERRY_NULL_POINTER, call.result = NULL);
  EXPECT_ERROR(FERRY_NOT_DEVICE_MEMORY, call.input = (char *)on_host);
  EXPECT_ERROR(FERRY_NOT_DEVICE_MEMORY, call.result = (char *)on_host);
  EXPECT_ERROR(FERRY_BAD_DEVICE, call.device = 99);
  EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.lengths[0]--);
  EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.lengths[0] = call.lengths[1] = 0);
  EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.lengths[0] = SIZE_MAX / 2);
  EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.input = call.result + sizeof(float));
  EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.routine = (call.routine + 1) % ROUTINES);
  if (good.routine == ADASUM)
    EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.lengths[0]--, call.lengths[1]++);
  if (good.routine <= REDUCE_SCATTER)
    EXPECT_ERROR(FERRY_BAD_ARGUMENT, call.reduction = FERRY_REDUCE_MAX);
  EXPECT_EQ(make(good, MPI_COMM_NULL), FERRY_BAD_ARGUMENT);
}

static void check_others(struct call good) {
  CASE("rank %d", rank);
  struct ferry_transport too_small = {.staging_bytes = 96 * ranks - 1};
  struct ferry_transport unequal = {.staging_bytes = (rank + 1) << 20};
  EXPECT_EQ(ferry_set_transport(too_small, MPI_COMM_WORLD), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_set_transport(unequal, MPI_COMM_WORLD), FERRY_BAD_ARGUMENT);
  MPI_Comm half, both;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 0, 0, &both);
  EXPECT_EQ(make(good, both), FERRY_BAD_ARGUMENT);
  good.reduction += 3;
  EXPECT_EQ(make(good, MPI_COMM_WORLD), FERRY_BAD_ARGUMENT);
}

static void check_full_device(struct call call) {
  enum { BYTES = 16 << 20 };
  call.routine = ADASUM;
  call.result = call.input = omp_target_alloc(BYTES, 0);
  call.lengths[0] = BYTES / sizeof(float) - call.lengths[1];
  while (rank == 1 && omp_target_alloc(BYTES / 8, 0))
    ;
  EXPECT_EQ(make(call, MPI_COMM_WORLD), FERRY_OUT_OF_MEMORY);
}

int main(int argc, char **argv) {
  struct call good = {.lengths = {N / 3, N - N / 3}, .type = FERRY_FLOAT};
  EXPECT_EQ(make(good, MPI_COMM_WORLD), FERRY_MPI_FAILED);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  good.device = omp_get_default_device();
  double *numbers = random_numbers(ranks * N, good.type);
  struct array input = new_array(numbers, ranks * N, 0, good.type, good.device);
  struct array result = new_array(NULL, ranks * N, 0, good.type, good.device);
  good.input = input.data;
  good.result = result.data;

  if (argc > 1 && strcmp(argv[1], "die") == 0) {
    EXPECT_EQ(make(good, MPI_COMM_WORLD), FERRY_SUCCESS);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
      fputs("rank 1 dies\n", stderr);
      raise(SIGKILL);
    }
    fprintf(stderr, "returned %d\n", make(good, MPI_COMM_WORLD));
  } else if (argc > 1) {
    check_full_device(good);
  } else {
    check_others(good);
    for (good.routine = 0; good.routine < ROUTINES; good.routine++)
      for (int culprit = 0; culprit < ranks; culprit++)
        check_arguments(good, culprit);
  }
  expect_unwritten(result);

  // The ranks are still in step.
  EXPECT_EQ(ferry_allreduce(input.data, input.data, input.count, good.type, FERRY_REDUCE_MAX,
                            MPI_COMM_WORLD, good.device),
            FERRY_SUCCESS);
  expect_array(input, numbers);
  free(numbers);
  MPI_Finalize();
  EXPECT_EQ(make(good, MPI_COMM_WORLD), FERRY_MPI_FAILED);
  return verdict();
}
