#include "amd_float.h"
#include "support/util.h"

#include <math.h>

#define DEFINE(type, suffix, f)                                                                    \
  type amd_mantissa_##suffix(type x) { return frexp##f(x, &(int){0}); }                            \
  int32_t amd_exponent_##suffix(type x) { return isfinite(x) && x != 0 ? ilogb##f(x) + 1 : 0; }    \
  type amd_fraction_##suffix(type x) {                                                             \
    type fraction = x - floor##f(x);                                                               \
    return fraction == 1 ? nextafter##f(1, 0) : fraction;                                          \
  }
DEFINE(float, f32, f)
DEFINE(double, f64, )

double amd_reciprocal(double x) { return 1 / x; }
double amd_reciprocal_root(double x) { return 1 / sqrt(x); }
float amd_median(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }

// The bits after the point.
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

static uint64_t word_at(size_t index) {
  return index < COUNT_OF(two_over_pi) ? two_over_pi[index] : 0;
}

// Beyond the first of these biased exponents, leading bits add only whole turns. From the second
// on, the result is scaled up so that it does not underflow.
enum { SEGMENT_BITS = 53, SKIPS_BEYOND = 1077, SCALES_FROM = 1968, SCALE = 128 };

double amd_two_over_pi(double x, uint32_t segment) {
  int exponent = (int)(__builtin_bit_cast(uint64_t, x) >> 52 & 0x7ff);
  int skipped = (int)(segment % 32) * SEGMENT_BITS + MAX(exponent - SKIPS_BEYOND, 0);
  unsigned __int128 window =
      (unsigned __int128)word_at(skipped / 64) << 64 | word_at(skipped / 64 + 1);
  uint64_t bits = window << skipped % 64 >> (128 - SEGMENT_BITS);
  return ldexp((double)bits, (exponent >= SCALES_FROM ? SCALE : 0) - SEGMENT_BITS - skipped);
}
