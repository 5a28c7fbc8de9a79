// UNSUPPORTED: apu
// RUN: %compile && %t
// A league's reduction keeps apart from the other reductions and the atomics in its kernel.
#include "offload.h"

enum { ROWS = 45, COLUMNS = 300, N = ROWS * COLUMNS };

static int cell(int row, int column) { return scramble(row * COLUMNS + column) % 1000; }

static long row_sum(int row) {
  long sum = 0;
  for (int column = 0; column < COLUMNS; column++)
    sum += cell(row, column);
  return sum;
}

// The inner result is used at once, so it cannot be put off until the league's reduction.
static void check_inner_variable(long expected_total, long expected_max) {
  CASE("inner reduction into another variable");
  long sums[ROWS] = {0}, total = 0, max = 0;
#pragma omp target teams distribute num_teams(4) reduction(+ : total) reduction(max : max)
  for (int row = 0; row < ROWS; row++) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int column = 0; column < COLUMNS; column++)
      sum += cell(row, column);
    sums[row] = sum;
    total += sum;
    max = sum > max ? sum : max;
  }
  for (int row = 0; row < ROWS; row++)
    EXPECT_EQ(sums[row], row_sum(row));
  EXPECT_EQ(total, expected_total);
  EXPECT_EQ(max, expected_max);
}

static void check_worksharing(Mode mode, int size) {
  CASE("reductions of worksharing loops, %s, %d threads", mode_name(mode), size);
  long seen[4] = {0}, sum = 0, expected = 0;
  IN_PARALLEL(
      mode, 1, size, map(sum), for (int row = 0; row < 4; row++) {
    OMP(for reduction(+ : sum) schedule(dynamic, 9))
    for (int column = 0; column < COLUMNS; column++)
      sum += cell(row, column);
    if (omp_get_thread_num() == size - 1)
      seen[row] = sum;
    OMP(barrier)
      });
  for (int row = 0; row < 4; row++) {
    expected += row_sum(row);
    EXPECT_EQ(seen[row], expected);
  }
}

// An explicit chunk of one team's width looks to the runtime like the compiler's own choice.
static void check_explicit_chunk(long expected_total) {
  CASE("dist_schedule(static, 128), with atomic counters");
  long total = 0;
  int count = 0, per_team[4] = {0};
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(128)                    \
    dist_schedule(static, 128) reduction(+ : total) map(count)
  for (int i = 0; i < N; i++) {
    DEVICE_EXPECT(omp_get_team_num() == i / 128 % 4);
    total += cell(i / COLUMNS, i % COLUMNS);
    increment(&count);
    increment(&per_team[omp_get_team_num()]);
  }
  EXPECT_EQ(total, expected_total);
  EXPECT_EQ(count, N);
  EXPECT_EQ(per_team[0] + per_team[1] + per_team[2] + per_team[3], N);
}

// The result stays on the device for the next kernel, and the host's copy is left alone.
static void check_mapped_variable(long expected_total) {
  CASE("a variable that is already mapped");
  long total = 0;
#pragma omp target data map(total)
  {
    for (int repeat = 0; repeat < 2; repeat++) {
#pragma omp target teams distribute parallel for collapse(2) reduction(+ : total)
      for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
          total += cell(row, column);
    }
    EXPECT_EQ(total, 0);
  }
  EXPECT_EQ(total, 2 * expected_total);
}

int main(void) {
  long total = 0, max = 0;
  for (int row = 0; row < ROWS; row++) {
    total += row_sum(row);
    max = row_sum(row) > max ? row_sum(row) : max;
  }
  check_inner_variable(total, max);
  check_explicit_chunk(total);
  check_mapped_variable(total);
  for (Mode mode = 0; mode < MODES; mode++)
    for (int k = 0; k < COUNT(TEAM_SIZES); k++)
      check_worksharing(mode, TEAM_SIZES[k]);
  return verdict();
}
