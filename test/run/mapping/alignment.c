// RUN: %compile && %t
// A device copy is aligned as strictly as its type.
#include "offload.h"

// The host makes the check, because the compiler would fold one on the device to true.
#define CHECK_ALIGNMENT(bytes)                                                                     \
  do {                                                                                             \
    CASE("%d bytes", bytes);                                                                       \
    struct {                                                                                       \
      _Alignas(bytes) int value;                                                                   \
    } first = {1}, second[3] = {{2}, {3}, {4}};                                                    \
    char between = 5;                                                                              \
    uintptr_t addresses[2] = {1, 1};                                                               \
    OMP(target map(first, between, second [1:2])) {                                                \
      addresses[0] = (uintptr_t)&first;                                                            \
      addresses[1] = (uintptr_t)&second[1];                                                        \
      first.value += between + second[2].value;                                                    \
    }                                                                                              \
    EXPECT_EQ(addresses[0] % (bytes), 0);                                                          \
    EXPECT_EQ(addresses[1] % (bytes), 0);                                                          \
    EXPECT_EQ(first.value, 10);                                                                    \
  } while (0)

// A run of members that starts at a less aligned one must keep the later ones aligned.
static void check_members(void) {
  CASE("members");
  struct {
    int unmapped, first;
    double second;
  } record = {1, 2, 3};
  uintptr_t address = 1;
#pragma omp target map(record.first, record.second) map(from : address)
  {
    address = (uintptr_t)&record.second;
    record.second += record.first;
  }
  EXPECT_EQ(address % _Alignof(double), 0);
  EXPECT_EQ(record.second, 5);
}

int main(void) {
  CHECK_ALIGNMENT(16);
  CHECK_ALIGNMENT(64);
  CHECK_ALIGNMENT(256);
  CHECK_ALIGNMENT(4096);
  check_members();
  return verdict();
}
