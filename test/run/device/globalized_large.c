// A team's variable that is too large for team-shared memory is still one variable.
// RUN: %compile && %t
#include "offload.h"

enum { LENGTH = 32 * 1024 };

int main(void) {
  int sum = 0;
#pragma omp target map(sum)
  {
    int shared[LENGTH];
#pragma omp parallel for
    for (int i = 0; i < LENGTH; i++)
      shared[i] = 1;
    for (int i = 0; i < LENGTH; i++)
      sum += shared[i];
  }
  EXPECT_EQ(sum, LENGTH);
  return verdict();
}
