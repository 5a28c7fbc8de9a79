// RUN: %compile && %t
// A region gets its own copy of a firstprivate variable of any size, from the host's value.
#include "Inputs/probe.h"

static void check_scalars(void) {
  char c = -3;
  short s = -300;
  float f = 1.5f;
  double d = -2.25;
  uint64_t u = scramble(1);
  double _Complex z = __builtin_complex(1.0, 2.0);
#pragma omp target firstprivate(c, s, f, d, u, z)
  {
    DEVICE_EXPECT(c == -3 && s == -300 && f == 1.5f && d == -2.25 && u == scramble(1));
    DEVICE_EXPECT(__real__ z == 1 && __imag__ z == 2);
    c = 0;
  }
  EXPECT_EQ(c, -3);
}

static void check_arrays(int round) {
  enum { LARGE = 3000 };
  char odd[3] = {1, 2, round};
  double small[2] = {0.5, round};
  int large[LARGE];
  for (int i = 0; i < LARGE; i++)
    large[i] = i + round;
  double sum = 0;
#pragma omp target firstprivate(odd, small, large) map(sum)
  {
    sum = odd[2] + small[0] + small[1];
    for (int i = 0; i < LARGE; i++)
      sum += large[i];
    odd[0] = small[0] = large[0] = -1;
  }
  EXPECT_EQ(sum, 0.5 + (LARGE + 2) * round + LARGE * (LARGE - 1) / 2.0);
  EXPECT(odd[0] == 1 && small[0] == 0.5 && large[0] == round);
}

static void check_apart_from_mapped_copy(void) {
  int a[4] = {1};
#pragma omp target data map(to : a)
  {
    a[0] = 2;
#pragma omp target firstprivate(a)
    DEVICE_EXPECT(a[0]++ == 2);
    EXPECT_EQ(device_value(a), 1);
  }
}

int main(void) {
  check_scalars();
  for (int round = 0; round < 3; round++)
    check_arrays(round);
  check_apart_from_mapped_copy();
  return verdict();
}
