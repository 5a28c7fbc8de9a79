// Every collective gives the serial result, and the same bits on all ranks: in one chunk and in
// many, staged and not, in place and not.
// REQUIRES: mpi, O2
// RUN: %compile -lferry-collective %mpi -lm
// RUN: mpiexec -n 2 %t
// RUN: mpiexec -n 3 %t
// RUN: %if sim && !checked %{ mpiexec -n 1 %t && mpiexec -n 4 %t && mpiexec -n 8 %t %}
// RUN: %if sim && !checked && full %{ mpiexec -n 5 %t && mpiexec -n 7 %t %}
#include "reduction.h"

#include <ferry/collective.h>

static MPI_Comm comm;
static int rank, ranks, device;

// All ranks draw the same random numbers. Their arrays are aligned in different ways.
static struct array own_array(const double *numbers, size_t count, enum ferry_type type) {
  return new_array(numbers, count, random_below(3) * rank % 8, type, device);
}

static void expect_everywhere(struct array array, const double *expected, double units) {
  int size = (int)(array.count * ferry_type_size(array.type));
  char *own = take_bytes(array), *first = malloc(size + 1);
  EXPECT(first);
  expect_numbers(own, expected, array.count, array.type, units, 2);
  memcpy(first, own, size);
  MPI_Bcast(first, size, MPI_BYTE, 0, comm);
  EXPECT(memcmp(own, first, size) == 0);
  free(own), free(first);
}

static double *reduce_all(const double *all, size_t count, enum ferry_type type,
                          enum ferry_reduction reduction) {
  double *expected = new_numbers(count);
  for (size_t i = 0; i < count; i++)
    expected[i] = reduce_serially(all + i, count, ranks, type, reduction);
  return expected;
}

static void check_allreduce(size_t count, enum ferry_type type, enum ferry_reduction reduction,
                            bool is_in_place) {
  double *all = random_numbers(ranks * count, type);
  double *expected = reduce_all(all, count, type, reduction);
  struct array input = own_array(all + rank * count, count, type);
  struct array result = is_in_place ? input : own_array(NULL, count, type);
  EXPECT_EQ(ferry_allreduce(result.data, input.data, count, type, reduction, comm, device), 0);
  expect_everywhere(result, expected, 0);
  if (!is_in_place)
    expect_array(input, all + rank * count);
  free(all), free(expected);
}

static void check_reduce_scatter(size_t count, enum ferry_type type, enum ferry_reduction reduction,
                                 bool is_in_place) {
  size_t whole = ranks * count, own = rank * count;
  double *all = random_numbers(ranks * whole, type);
  double *expected = reduce_all(all, whole, type, reduction);
  struct array input = own_array(all + rank * whole, whole, type);
  struct array result = own_array(NULL, count, type);
  char *to = is_in_place ? input.data + own * ferry_type_size(type) : result.data;
  EXPECT_EQ(ferry_reduce_scatter(to, input.data, count, type, reduction, comm, device), 0);
  if (is_in_place) {
    memcpy(all + rank * whole + own, expected + own, count * sizeof *all);
    expect_unwritten(result);
  } else {
    expect_array(result, expected + own);
  }
  expect_array(input, all + rank * whole);
  free(all), free(expected);
}

static void check_allgather(size_t count, enum ferry_type type, bool is_in_place) {
  size_t whole = ranks * count, own = rank * count;
  double *all = random_numbers(whole, type), *before = new_numbers(whole);
  if (is_in_place)
    memcpy(before + own, all + own, count * sizeof *all);
  struct array input = own_array(all + own, count, type), result = own_array(before, whole, type);
  char *from = is_in_place ? result.data + own * ferry_type_size(type) : input.data;
  EXPECT_EQ(ferry_allgather(result.data, from, count, type, comm, device), 0);
  expect_array(result, all);
  expect_array(input, all + own);
  free(all), free(before);
}

static void check_adasum(size_t count, enum ferry_type type, bool is_in_place) {
  size_t lengths[] = {count / 50, 0, count / 3, count - count / 50 - count / 3};
  double *all = random_numbers(ranks * count, type), *shared = random_numbers(count, type);
  for (size_t i = 0; i < ranks * count; i++)
    all[i] = round_to((all[i] + shared[i % count] * (i % count < count / 3 ? 2 : 0.5)) / 4, type);
  struct array input = own_array(all + rank * count, count, type);
  struct array result = is_in_place ? input : own_array(NULL, count, type);
  EXPECT_EQ(ferry_adasum(result.data, input.data, lengths, COUNT(lengths), type, comm, device), 0);
  if (!is_in_place)
    expect_array(input, all + rank * count);

  // Each round pairs the first ranks, until a lower power of two is left.
  for (int left = ranks; left > 1;) {
    int next = 1 << (31 - __builtin_clz(left - 1)), pairs = left - next;
    for (int i = 0; i < pairs; i++)
      adasum_serially(all + i * count, all + 2 * i * count, all + (2 * i + 1) * count, lengths,
                      COUNT(lengths), type);
    memmove(all + pairs * count, all + 2 * pairs * count, (next - pairs) * count * sizeof *all);
    left = next;
  }
  expect_everywhere(result, all, type == FERRY_DOUBLE ? 16 : 1);
  free(all), free(shared);
}

static void check_all(const char *name, struct ferry_transport transport, size_t count) {
  static int turn;
  EXPECT_EQ(ferry_set_transport(transport, comm), FERRY_SUCCESS);
  for (int t = 0; t < COUNT(TYPES); t++, turn++) {
    enum ferry_reduction reduction = turn % 3;
    bool is_in_place = (turn + turn / COUNT(TYPES)) % 2;
    CASE("%s, rank %d of %d, type %d, count %zu, reduction %d, in place %d", name, rank, ranks,
         TYPES[t], count, reduction, is_in_place);
    check_allreduce(count, TYPES[t], reduction, is_in_place);
    check_reduce_scatter((count + ranks - 1) / ranks, TYPES[t], reduction, is_in_place);
    check_allgather((count + ranks - 1) / ranks, TYPES[t], is_in_place);
    check_adasum(count, TYPES[t], is_in_place);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  MPI_Comm_rank(comm, &rank);
  device = omp_get_default_device();

  // This would take any message of the library's on the same communicator.
  int letter = -1;
  MPI_Request request;
  MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);

  struct ferry_transport plain = {0}, narrow = {.staging_bytes = 6 * 100 * ranks};
  check_all("empty", plain, 0);
  check_all("short", plain, 3);
  check_all("one chunk", plain, 20011);
  check_all("many chunks", narrow, 211 * ranks + 1);
  check_all("least staging", (struct ferry_transport){.staging_bytes = 96 * ranks}, 9 * ranks);
  // Any MPI can reach the simulator's memory, but the checker would not see it write there.
  if (strcmp(ferry_device_name(device), "simulator") == 0 && !getenv("FERRY_CHECK")) {
    narrow.is_gpu_aware = true;
    check_all("GPU-aware", narrow, 211 * ranks + 1);
    narrow.is_gpu_aware = rank % 2;
    check_all("GPU-aware on some ranks", narrow, 150 * ranks);
  }
  device = omp_get_initial_device();
  check_all("host", narrow, 211 * ranks + 1);

  MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(letter, (rank + ranks - 1) % ranks);
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return verdict();
}
