// In C++ the warp's primitives are overloads, and keep their argument's type.
// REQUIRES: O2
// RUN: %compile-c++ && %t
#include "offload.h"

#include <ferry/warp.h>
#include <type_traits>

template <typename T> static bool counts_threads() {
  static_assert(std::is_same_v<decltype(ferry_shuffle(T(), 0)), T>);
  return ferry_team_scan(T(1), FERRY_REDUCE_SUM) == T(omp_get_thread_num()) + 1;
}

int main() {
#pragma omp target parallel num_threads(WARP_SIZE + 7)
  DEVICE_EXPECT(counts_threads<unsigned>() && counts_threads<int64_t>() && counts_threads<float>());
  return verdict();
}
