// RUN: %compile && %t
// REQUIRES: O2
// A loop with inner loops is shared among more teams than a light one of its length, so that no
// long last wave leaves the device half empty.
#include "offload.h"

static int teams_of_light_loop(int *out, int count) {
  int teams = 0;
#pragma omp target teams distribute parallel for map(from : out[0 : count]) map(teams)
  for (int i = 0; i < count; i++) {
    out[i] = i;
    if (i == 0)
      teams = omp_get_num_teams();
  }
  return teams;
}

static int teams_of_heavy_loop(int *out, int count) {
  int teams = 0;
#pragma omp target teams distribute parallel for map(from : out[0 : count]) map(teams)
  for (int i = 0; i < count; i++) {
    int digits = 0;
    for (int rest = i; rest; rest /= 3)
      digits++;
    out[i] = digits;
    if (i == 0)
      teams = omp_get_num_teams();
  }
  return teams;
}

// Devices differ in size, so this looks for the first length that outgrows this one.
int main(void) {
  int light = 0, heavy = 0;
  for (int count = 256; light == heavy && count < 1 << 24; count *= 2) {
    CASE("%d iterations", count);
    int *out = malloc(count * sizeof *out);
    light = teams_of_light_loop(out, count);
    EXPECT_EQ(out[count - 1], count - 1);
    heavy = teams_of_heavy_loop(out, count);
    for (int i = 1; i < count; i++) {
      int digits_of_third = out[i / 3];
      EXPECT_EQ(out[i], digits_of_third + 1);
    }
    free(out);
  }
  EXPECT(heavy > light);
  return verdict();
}
