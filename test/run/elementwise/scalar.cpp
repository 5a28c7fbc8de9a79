// RUN: %compile-c++ && %t
// The scalar functions work in C++ and with constant types, with no library, on both sides.
#include "offload.h"

#include <ferry/scalar.h>

template <ferry_type to> static uint64_t cast(ferry_scalar x, bool saturate = false) {
  return ferry_scalar_cast(x, to, saturate).bits;
}

// Returns the line of a failed check. The compiler does not know `one`.
static int first_failure(float one) {
#define CHECK(condition)                                                                           \
  if (!(condition))                                                                                \
  return __LINE__
  CHECK(cast<FERRY_E4M3FN>(ferry_from_float(1000 * one), true) == 0x7e);
  CHECK(cast<FERRY_E5M2>(ferry_from_float(-1e6f * one)) == 0xfc);
  CHECK(cast<FERRY_E4M3FNUZ>(ferry_from_float(-1e-9f * one)) == 0);
  CHECK(cast<FERRY_BFLOAT16>(ferry_from_double(one + 0x1p-8 + 0x1p-40)) == 0x3f81);
  CHECK(cast<FERRY_INT8>(ferry_from_float(-300 * one)) == 0x80);
  CHECK(ferry_to_double(ferry_from_bits(FERRY_INT16, (int)(-5 * one))) == -5);
  CHECK(ferry_half_to_float(ferry_float_to_half(2049 * one)) == 2048);
  ferry_scalar two = ferry_from_bits(FERRY_HALF, ferry_float_to_half(2 * one));
  CHECK(ferry_to_float(ferry_scalar_unary(FERRY_RECIPROCAL, two)) == 0.5f);
  CHECK(ferry_scalar_unary(FERRY_COS, two).bits == ferry_float_to_half(-0.41614684f));
  CHECK(ferry_to_float(ferry_scalar_unary(FERRY_LOG, ferry_from_float(one))) == 0);
  CHECK(ferry_scalar_unary(FERRY_NOT, two).bits == two.bits);
  return 0;
}

int main(int count, char **) {
  int line = -1;
#pragma omp target map(from : line)
  line = first_failure(count);
  EXPECT_EQ(line, 0);
  EXPECT_EQ(first_failure(count), 0);
  return verdict();
}
