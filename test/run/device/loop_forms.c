// RUN: %compile && %t
// Loops that count down, take long steps, end at their type's limit or are collapsed visit the
// values that the serial loop does.
#include "offload.h"

#include <limits.h>

typedef struct {
  uint64_t count, sum;
} Trace;

static void record(Trace *trace, uint64_t value) {
#pragma omp atomic
  trace->count++;
#pragma omp atomic
  trace->sum += scramble(value);
}

static void expect_trace(Trace actual, Trace expected) {
  EXPECT_EQ(actual.count, expected.count);
  EXPECT_EQ(actual.sum, expected.sum);
}

#define CHECK_LOOP(clauses, loop, value)                                                           \
  do {                                                                                             \
    Trace serial = {0}, league = {0}, team = {0};                                                  \
    loop record(&serial, value);                                                                   \
    OMP(target teams distribute parallel for num_teams(3) clauses)                                 \
    loop record(&league, value);                                                                   \
    OMP(target parallel for num_threads(37) schedule(dynamic, 2) clauses)                          \
    loop record(&team, value);                                                                     \
    CASE("%s", #loop);                                                                             \
    expect_trace(league, serial);                                                                  \
    expect_trace(team, serial);                                                                    \
  } while (0)

static void check_loops(int n, int step) {
  CHECK_LOOP(, for (int i = n; i > -n; i -= step), i);
  CHECK_LOOP(, for (int i = INT_MAX - n; i < INT_MAX; i++), i);
  CHECK_LOOP(, for (unsigned i = UINT_MAX; i > UINT_MAX - n; i--), i);
  CHECK_LOOP(, for (long i = LONG_MIN + n; i > LONG_MIN; i--), i);
  CHECK_LOOP(, for (unsigned long i = 0; i < (unsigned long)n << 53; i += 1ul << 53), i);
  CHECK_LOOP(collapse(3),
             for (int i = 0; i < 5; i++) for (long j = n; j > 0; j -= step) for (short k = -1;
                                                                                 k <= 1; k++),
             (j * 5 + i) * 3 + k);
}

int main(void) {
  check_loops(0, 1);
  check_loops(1, 5);
  check_loops(1000, 7);
  return verdict();
}
