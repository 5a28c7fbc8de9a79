// Arrays of more than 2^31 elements. Each of the two ranks takes up to 7 GiB.
// REQUIRES: mpi, full, O2, nvptx, !checked, !seeded
// RUN: %compile -lferry-collective %mpi -lm && mpiexec -n 2 %t
#include "reduction.h"

#include <ferry/collective.h>

// Blocks are no multiple of the period, so a piece in the wrong place shows.
enum { PERIOD = 61, WINDOW = PERIOD << 14 };
static const size_t BLOCK = (1ul << 30) + 1000, LENGTH = 2 * BLOCK;
static const enum ferry_type TYPE = FERRY_BFLOAT16;

static uint16_t *array;
static int device;

// Element i is, or is to be, `factor` times i % PERIOD.
static void fill_or_check(bool fills, size_t begin, size_t end, int factor) {
  static uint16_t pattern[WINDOW], found[WINDOW];
  for (size_t i = 0; i < WINDOW; i++)
    encode((char *)&pattern[i], (double)((begin + i) % PERIOD * factor), TYPE);
  for (size_t at = begin; at < end; at += WINDOW) {
    size_t bytes = (end - at < WINDOW ? end - at : WINDOW) * sizeof *array;
    if (fills) {
      omp_target_memcpy(array + at, pattern, bytes, 0, 0, device, omp_get_initial_device());
    } else {
      omp_target_memcpy(found, array + at, bytes, 0, 0, omp_get_initial_device(), device);
      EXPECT(memcmp(found, pattern, bytes) == 0);
    }
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Comm_rank(comm, &rank);
  device = omp_get_default_device();
  array = omp_target_alloc(LENGTH * sizeof *array, device);
  EXPECT(array);
  uint16_t *own = array + rank * BLOCK;

  CASE("allreduce");
  fill_or_check(true, 0, LENGTH, rank + 1);
  EXPECT_EQ(ferry_allreduce(array, array, LENGTH, TYPE, FERRY_REDUCE_SUM, comm, device), 0);
  fill_or_check(false, 0, LENGTH, 3);

  CASE("reduce-scatter and allgather");
  EXPECT_EQ(ferry_reduce_scatter(own, array, BLOCK, TYPE, FERRY_REDUCE_SUM, comm, device), 0);
  EXPECT_EQ(ferry_allgather(array, own, BLOCK, TYPE, comm, device), 0);
  fill_or_check(false, 0, LENGTH, 6);

  // 4x and 2x give 3/4 of the first, and none of the second.
  CASE("Adasum");
  fill_or_check(true, 0, LENGTH, rank ? 2 : 4);
  EXPECT_EQ(ferry_adasum(array, array, &LENGTH, 1, TYPE, comm, device), 0);
  fill_or_check(false, 0, LENGTH, 3);

  CASE("reduce-copy");
  EXPECT_EQ(ferry_reduce_copy((void *[]){array}, 1, (const void *[]){array, array}, 2,
                              rank ? 0 : LENGTH, TYPE, FERRY_REDUCE_SUM, device),
            0);
  fill_or_check(false, 0, LENGTH, rank ? 3 : 6);
  MPI_Finalize();
  return verdict();
}
