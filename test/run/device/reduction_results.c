// UNSUPPORTED: apu
// RUN: %compile && %t
// A league's scalar results may travel without device memory. They must wherever they can be seen.
#include "offload.h"

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);

enum { N = 1000 };

static void check_sizes(int count) {
  CASE("all sizes, %d iterations", count);
  struct {
    char before, byte, after;
  } neighbours = {1, 2, 3};
  unsigned char byte = 0xf0;
  short half = -3;
  float single = 0.5f;
  uint64_t wide = 0xfedcba9876543210u;
  double least = -0.25;
#pragma omp target teams distribute parallel for reduction(^ : byte)                               \
    reduction(+ : half, single, wide) reduction(min : least) map(tofrom : neighbours)
  for (int i = 0; i < count; i++) {
    byte ^= i == 7;
    half += 2;
    single += 1;
    wide += 1ull << 31;
    least = -i < least ? -i : least;
    if (i == 0)
      neighbours.byte = 9;
  }
  EXPECT_EQ(byte, count ? 0xf1 : 0xf0);
  EXPECT_EQ(half, 2 * count - 3);
  EXPECT_EQ(single, count + 0.5);
  EXPECT_EQ(wide, 0xfedcba9876543210u + ((uint64_t)count << 31));
  EXPECT_EQ(least, count ? 1 - count : -0.25);
  EXPECT(neighbours.before == 1 && neighbours.byte == (count ? 9 : 2) && neighbours.after == 3);
}

static void add_to_both(long *first, long *second) {
#pragma omp target teams distribute parallel for reduction(+ : first[0], second[0])
  for (int i = 0; i < N; i++)
    first[0]++, second[0] += 2;
}

static void check_present(void) {
  CASE("one of two is present");
  long present = 10, absent = 20;
#pragma omp target data map(tofrom : present)
  {
#pragma omp target teams distribute parallel for reduction(+ : present, absent)
    for (int i = 0; i < N; i++)
      present++, absent += 2;
    add_to_both(&present, &absent);
    EXPECT_EQ(present, 10);
    EXPECT_EQ(absent, 20 + 4 * N);
  }
  EXPECT_EQ(present, 10 + 2 * N);
}

// The kernel takes the variable's address by another way.
static void check_alias(void) {
  CASE("a pointer to the variable");
  long sum = 5, *pointer = &sum;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(1) thread_limit(1)
  for (int i = 0; i < 1; i++)
    *pointer = 100, sum++;
  EXPECT_EQ(sum, 101);
}

// The host reads these as soon as it has the sum.
static void check_other_writes(void) {
  enum { MANY = 100000 };
  int *pinned = llvm_omp_target_alloc_host(MANY * sizeof *pinned, 0);
  for (int round = 1; round <= 10; round++) {
    CASE("writes to host memory, round %d", round);
    int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) is_device_ptr(pinned)
    for (int i = 0; i < MANY; i++) {
      pinned[i] = round;
      sum += round;
    }
    for (int i = MANY - 1; i >= 0; i--)
      EXPECT_EQ(pinned[i], round);
    EXPECT_EQ(sum, round * MANY);
  }
  llvm_omp_target_free_host(pinned, 0);
}

int main(void) {
  check_sizes(N);
  check_sizes(0);
  check_present();
  check_alias();
  check_other_writes();
  return verdict();
}
