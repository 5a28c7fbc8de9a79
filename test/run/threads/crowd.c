// 32 host threads map overlapping data, launch and reduce, with `nowait` and on all devices.
// test/load runs this under the sanitizers.
// REQUIRES: O2
// RUN: %compile && env FERRY_SIM_DEVICES=3 %t
#include "offload.h"

enum { THREADS = 32, ROUNDS = 12, N = 6000, STRIDE = 50, LARGE = 1 << 21 };

static uint64_t table[N];
static int launches;

static uint64_t expected_sum(int first, int count) {
  uint64_t sum = 0;
  for (int i = first; i < first + count; i += STRIDE)
    sum += scramble(i);
  return sum;
}

// The table comes and goes, and each thread's section lies within it.
static void reduce_section(int device, int first, int count) {
  uint64_t sum = 0;
#pragma omp target data map(to : table) device(device)
#pragma omp target teams distribute parallel for map(to : table[first : count]) reduction(+ : sum) \
    thread_limit(8) device(device)
  for (int i = first; i < first + count; i += STRIDE)
    sum += table[i];
  EXPECT_EQ(sum, expected_sum(first, count));
#pragma omp target map(launches) device(device)
  increment(&launches);
}

static void run_chain(int device, int *own) {
  enum { LENGTH = 4, SIZE = 16 };
#pragma omp target enter data map(to : own[0 : SIZE]) device(device) nowait depend(out : own[0])
  for (int step = 0; step < LENGTH; step++) {
#pragma omp target teams distribute parallel for thread_limit(8) device(device) nowait depend(     \
        inout : own[0])
    for (int i = 0; i < SIZE; i++)
      own[i] += i;
  }
#pragma omp target exit data map(from : own[0 : SIZE]) device(device) nowait depend(inout : own[0])
#pragma omp taskwait
  EXPECT_EQ(own[3], 3 * LENGTH);
}

static void copy_large(int device, int seed) {
  char *bytes = calloc(LARGE, 1), *block = omp_target_alloc(LARGE, device);
  EXPECT(bytes && block);
  bytes[LARGE - 1] = (char)seed;
  omp_target_memcpy(block, bytes, LARGE, 0, 0, device, omp_get_initial_device());
#pragma omp target map(from : bytes[0 : LARGE]) is_device_ptr(block) device(device)
  bytes[0] = block[LARGE - 1];
  EXPECT_EQ(bytes[0], (char)seed);
  omp_target_free(block, device);
  free(bytes);
}

static void count_launches(int devices) {
  int total = 0;
  for (int device = 0; device < devices; device++) {
#pragma omp target exit data map(from : launches) device(device)
    total += launches;
    EXPECT(!omp_target_is_present(table, device));
  }
  EXPECT_EQ(total, THREADS * ROUNDS);
}

int main(void) {
  int devices = omp_get_num_devices();
  for (int i = 0; i < N; i++)
    table[i] = scramble(i);
  for (int device = 0; device < devices; device++) {
#pragma omp target enter data map(to : launches) device(device)
  }
#pragma omp parallel for num_threads(THREADS) schedule(static, 1)
  for (int thread = 0; thread < THREADS; thread++) {
    for (int round = 0; round < ROUNDS; round++) {
      uint64_t draw = scramble(thread * ROUNDS + round);
      int device = (int)(draw % devices), first = (int)(draw >> 8 & 0xfff);
      reduce_section(device, first, 1 + (int)((draw >> 32) % (N - first)));
      if (round % 4 == thread % 4)
        run_chain(device, (int[16]){0});
      if (round == thread % ROUNDS)
        copy_large(device, thread);
    }
  }
  count_launches(devices);
  return verdict();
}
