// RUN: %compile && %t
// Under a static schedule a floating-point sum has the same bits on every run, whichever order
// the teams finish in.
#include "offload.h"

enum { N = 40000, REPEATS = 15 };

// Magnitudes this far apart make nearly every order of addition round differently.
static double term(int i) { return (double)(int64_t)scramble(i) / (1ul << scramble(~i) % 40); }

static double sum_in_league(int teams) {
  double sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(40)                 \
    reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += term(i);
  return sum;
}

static double sum_by_default(void) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += term(i);
  return sum;
}

int main(void) {
  double serial = 0, magnitude = 0;
  for (int i = 0; i < N; i++) {
    serial += term(i);
    magnitude += __builtin_fabs(term(i));
  }

  double first[3];
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    double sums[] = {sum_by_default(), sum_in_league(37), sum_in_league(1500)};
    for (int k = 0; k < COUNT(sums); k++) {
      CASE("kernel %d, repeat %d", k, repeat);
      if (repeat == 0)
        first[k] = sums[k];
      EXPECT(__builtin_fabs(sums[k] - serial) < 1e-12 * magnitude);
      EXPECT_EQ(sums[k], first[k]);
    }
  }
  return verdict();
}
