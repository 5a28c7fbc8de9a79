// The checker says nothing about code that only looks like a bug.
// REQUIRES: sim
// RUN: %compile -g -lm && env FERRY_CHECK=strict %t 2>&1 | %findings
// RUN: %compile -lm && env FERRY_CHECK=strict %t 2>&1 | %findings
// CHECK: the checker found 0 errors and 0 warnings
#include "Inputs/hold.h"
#include "errors.h"

#include <math.h>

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

// The optimiser copies such a struct member by member, with the padding and what was never set.
static void partly_set_structs(int n) {
  struct cell {
    int number;
    double value;
    bool has_extra;
    double extra;
  } *from = malloc(n * sizeof *from), *to = malloc(n * sizeof *to);
#pragma omp target data map(alloc : from[0 : n]) map(from : to[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      from[i].number = i, from[i].value = 1, from[i].has_extra = false;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      struct cell cell = from[i];
      cell.value += cell.number;
      if (cell.has_extra)
        cell.extra += 1;
      to[i] = cell;
    }
  }
  EXPECT(to[4].value == 5);
  free(from), free(to);
}

static void read_under_a_condition(int choice) {
  int unset[2] = {0}, result;
#pragma omp target map(alloc : unset) map(from : result)
  result = choice ? unset[1] : 7;
  EXPECT_EQ(result, 7);
}

static void results_of_libm(void) {
  double whole[N], total = 0;
  int exponents[N];
#pragma omp target data map(alloc : whole, exponents)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      modf(2.5 + frexp(4 + i % 2, &exponents[i]), &whole[i]);
#pragma omp target teams distribute parallel for reduction(+ : total)
    for (int i = 0; i < N; i++)
      total += whole[i] + exponents[i];
  }
  EXPECT(total == 6 * N);
}

struct row {
  long values[6];
};

__attribute__((noinline)) long sum_of(struct row row) {
  long sum = 0;
  for (int i = 0; i < 6; i++)
    sum += row.values[i];
  return sum;
}

static void passed_by_value(void) {
  struct row row;
  long result;
#pragma omp target data map(alloc : row)
  {
#pragma omp target
    row = (struct row){{1, 2, 3, 4, 5, 6}};
#pragma omp target map(from : result)
    result = sum_of(row);
  }
  EXPECT_EQ(result, 21);
}

static void last_iteration(void) {
  int last;
#pragma omp target teams distribute parallel for lastprivate(last) map(from : last)
  for (int i = 0; i < N; i++)
    last = i;
  EXPECT_EQ(last, N - 1);
}

static void receiver_resets_the_flag(int flag, int message) {
#pragma omp target parallel num_threads(2 * WARP_SIZE) map(flag, message)
  if (omp_get_thread_num() == 0) {
    message = 1;
#pragma omp flush
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
  } else if (omp_get_thread_num() == WARP_SIZE) {
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
      ;
#pragma omp flush
    message++;
    flag = 0;
  }
  EXPECT_EQ(message + flag, 2);
}

// As each region of Flang's does with an array's descriptor.
static void upload_that_changes_nothing(void) {
  static int values[2] = {3, 4};
  struct view {
    int *values, index;
  } view = {values, 1};
  int result;
#pragma omp target data map(to : view, view.values[0 : 2])
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
#pragma omp target map(from : result)
    {
      result = view.values[view.index];
      hold_region();
    }
#pragma omp section
    {
      await_held_region();
#pragma omp target update to(view)
      let_region_end();
    }
  }
  EXPECT_EQ(result, 4);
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
  partly_set_structs(N);
  read_under_a_condition(0);
  results_of_libm();
  passed_by_value();
  last_iteration();
  receiver_resets_the_flag(0, 0);
  upload_that_changes_nothing();
  neighbouring_bytes();
  overlapping_move();
  one_thread_owns_a_scalar(0, 3);
  last_team_adds_up();
  host_changes_what_the_device_sets_first();
  host_frees_early();
  return verdict();
}
