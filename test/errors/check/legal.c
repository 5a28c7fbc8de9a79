// The checker says nothing about code that only looks like a bug.
// REQUIRES: sim
// RUN: %compile -g && env FERRY_CHECK=strict %t 2>&1 | %findings
// RUN: %compile && env FERRY_CHECK=strict %t 2>&1 | %findings
// CHECK: the checker found 0 errors and 0 warnings
#include "errors.h"

enum { N = 300 };

struct record {
  char tag;
  double value;
  unsigned low : 3, high : 5;
};

static void padding_and_bit_fields(void) {
  struct record first, second;
#pragma omp target map(alloc : first) map(from : second)
  {
    first.tag = 'a';
    first.value = 2;
    first.low = 1;
    first.high = 3;
    second = first;
#pragma omp flush
    second.value += first.tag + first.low + first.high + first.value;
  }
  EXPECT_EQ(second.high, 3);
}

static void neighbouring_bytes(void) {
  char bytes[N + 1];
#pragma omp target teams distribute parallel for map(from : bytes)
  for (int i = 0; i <= N; i++)
    bytes[i] = (char)i;
  EXPECT_EQ(bytes[5], 5);
}

static void overlapping_move(void) {
  char text[] = "abcdefghijklmnop";
#pragma omp target map(text)
  __builtin_memmove(text + 1, text, 15);
  EXPECT(strcmp(text, "aabcdefghijklmno") == 0);
}

// The optimiser may have every thread load `own` ahead of the loop.
static void one_thread_owns_a_scalar(int own, int rounds) {
#pragma omp target parallel map(own)
  for (int i = 0; i < rounds; i++)
    if (omp_get_thread_num() == i * i)
      if (i == 0)
        own += 2;
  EXPECT_EQ(own, 2);
}

static void last_team_adds_up(void) {
  enum { TEAMS = 8 };
  int parts[TEAMS], arrived = 0, total = 0;
#pragma omp target teams num_teams(TEAMS) map(alloc : parts) map(arrived, total)
  {
    parts[omp_get_team_num()] = 1 + omp_get_team_num();
    if (__atomic_fetch_add(&arrived, 1, __ATOMIC_ACQ_REL) == TEAMS - 1)
      for (int i = 0; i < TEAMS; i++)
        total += parts[i];
  }
  EXPECT_EQ(2 * total, TEAMS * (TEAMS + 1));
}

static void host_changes_what_the_device_sets_first(void) {
  int scratch[4] = {0}, result;
#pragma omp target data map(to : scratch)
  {
    scratch[0] = 9;
#pragma omp target
    scratch[0] = 4;
#pragma omp target map(from : result)
    result = scratch[0] + scratch[1];
  }
  EXPECT_EQ(result, 4);
}

// The host's memory is gone by the time of the region.
static void host_frees_early(void) {
  enum { LARGE = 16 << 20 };
  int *array = calloc(LARGE, sizeof *array), result;
  volatile uintptr_t address = (uintptr_t)array;
#pragma omp target enter data map(to : array[0 : N])
  free(array);
  int *key = (int *)address;
#pragma omp target map(from : result)
  result = key[7];
#pragma omp target exit data map(delete : key[0 : N])
  EXPECT_EQ(result, 0);
}

int main(void) {
  padding_and_bit_fields();
  neighbouring_bytes();
  overlapping_move();
  one_thread_owns_a_scalar(0, 3);
  last_team_adds_up();
  host_changes_what_the_device_sets_first();
  host_frees_early();
  return verdict();
}
