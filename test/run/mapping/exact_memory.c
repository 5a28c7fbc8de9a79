// With FERRY_EXACT_MEMORY each item has an allocation, and those start on multiples of 256.
// REQUIRES: O2
// UNSUPPORTED: checked, sanitizer
// RUN: %compile && %t && env FERRY_EXACT_MEMORY=on %t exact
#include "errors.h"

int main(int argc, char **argv) {
  _Alignas(16) char first[16] = {1}, second[16] = {2};
  uintptr_t addresses = 0;
  int sum = 0;
#pragma omp target teams distribute parallel for map(first, second, addresses) reduction(+ : sum)
  for (int i = 0; i < 100; i++) {
    sum += first[0] + second[0];
    if (i == 0)
      addresses = (uintptr_t)first | (uintptr_t)second;
  }
  EXPECT_EQ(sum, 300);
  EXPECT_EQ(addresses % 256 == 0, IS_CASE("exact"));

  char *block = omp_target_alloc(1, 0), *other = omp_target_alloc(1, 0);
  EXPECT_EQ(((uintptr_t)block | (uintptr_t)other) % 256 == 0, IS_CASE("exact"));
  omp_target_free(block, 0);
  omp_target_free(other, 0);
  return verdict();
}
