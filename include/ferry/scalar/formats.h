// Part of <ferry/scalar.h>: between float and the floating types of 8 and 16 bits.
#ifndef FERRY_SCALAR_FORMATS_H
#define FERRY_SCALAR_FORMATS_H

#include <ferry.h>
#include <stdbool.h>
#include <stdint.h>

// Once inlined, a function that is given constant types keeps only the code for those.
#ifdef __OPTIMIZE__
#define FERRY_SCALAR_INLINE static inline __attribute__((always_inline))
#else
#define FERRY_SCALAR_INLINE static inline
#endif

#define FERRY_BIT_CAST(name, to_type, from_type)                                                   \
  FERRY_SCALAR_INLINE to_type name(from_type x) {                                                  \
    to_type result;                                                                                \
    __builtin_memcpy(&result, &x, sizeof result);                                                  \
    return result;                                                                                 \
  }
FERRY_BIT_CAST(ferry_bits_of_float, uint32_t, float)
FERRY_BIT_CAST(ferry_float_of_bits, float, uint32_t)
FERRY_BIT_CAST(ferry_bits_of_double, uint64_t, double)
FERRY_BIT_CAST(ferry_double_of_bits, double, uint64_t)
#if defined(__NVPTX__) || defined(__AMDGPU__)
#define FERRY_NATIVE_HALF
FERRY_BIT_CAST(ferry_bits_of_half, uint16_t, _Float16)
FERRY_BIT_CAST(ferry_half_of_bits, _Float16, uint16_t)
#endif
#ifdef __NVPTX__
FERRY_BIT_CAST(ferry_bits_of_bfloat16, uint16_t, __bf16)
#endif
#undef FERRY_BIT_CAST

enum { FERRY_FLOAT_FRACTION = 23, FERRY_FLOAT_BIAS = 127 };

// A format with a narrower exponent than float's. In each, the code after the largest number is
// what overflow gives: infinity if there is one, or else NaN.
struct ferry_format {
  int fraction, bias;
  uint32_t largest, nan, sign;
};

FERRY_SCALAR_INLINE struct ferry_format ferry_format_of(enum ferry_type type) {
  const struct ferry_format e4m3fn = {3, 7, 0x7e, 0x7f, 0x80};
  const struct ferry_format e4m3fnuz = {3, 8, 0x7f, 0x80, 0x80};
  const struct ferry_format e5m2 = {2, 15, 0x7b, 0x7f, 0x80};
  const struct ferry_format e5m2fnuz = {2, 16, 0x7f, 0x80, 0x80};
  const struct ferry_format binary16 = {10, 15, 0x7bff, 0x7fff, 0x8000};
  return type == FERRY_E4M3FN     ? e4m3fn
         : type == FERRY_E4M3FNUZ ? e4m3fnuz
         : type == FERRY_E5M2     ? e5m2
         : type == FERRY_E5M2FNUZ ? e5m2fnuz
                                  : binary16;
}

FERRY_SCALAR_INLINE float ferry_power_of_two(int exponent) {
  return ferry_float_of_bits((uint32_t)(exponent + FERRY_FLOAT_BIAS) << FERRY_FLOAT_FRACTION);
}

// What a code without its sign stands for, if the format had no infinity and no NaN.
FERRY_SCALAR_INLINE float ferry_format_magnitude(struct ferry_format format, uint32_t code) {
  if (code >> format.fraction == 0)
    return (float)code * ferry_power_of_two(1 - format.bias - format.fraction);
  return ferry_float_of_bits((code << (FERRY_FLOAT_FRACTION - format.fraction)) +
                             ferry_bits_of_float(ferry_power_of_two(-format.bias)));
}

FERRY_SCALAR_INLINE float ferry_format_decode(struct ferry_format format, uint32_t bits) {
  uint32_t code = bits & (format.sign - 1);
  float magnitude = code > format.largest ? __builtin_inff() : ferry_format_magnitude(format, code);
  if (bits == format.nan || code == format.nan || code > format.largest + 1)
    magnitude = __builtin_nanf("");
  return bits & format.sign ? -magnitude : magnitude;
}

// A GPU has twice as many units for float as for integers, so the rounding is left to an addition:
// of a number so large that the sum's last place is the format's. The sum's low bits then count
// such places, with the hidden bit and any carry, and the exponent is added to them.
FERRY_SCALAR_INLINE uint32_t ferry_format_encode(struct ferry_format format, float x,
                                                 bool saturate) {
  const int dropped = FERRY_FLOAT_FRACTION - format.fraction;
  const uint32_t least_normal = ferry_bits_of_float(ferry_power_of_two(1 - format.bias));
  const float limit = saturate ? ferry_format_magnitude(format, format.largest)
                               : ferry_format_magnitude(format, format.largest + 1);
  float magnitude = __builtin_fminf(__builtin_fabsf(x), limit);
  uint32_t binade = ferry_bits_of_float(magnitude) & ferry_bits_of_float(__builtin_inff());
  binade = binade > least_normal ? binade : least_normal;

  // The large number's own low bits turn float's bias into the format's.
  const uint32_t rebias = -(least_normal >> dropped) & (2 * format.sign - 1);
  const float large =
      ferry_float_of_bits(ferry_bits_of_float(ferry_power_of_two(dropped)) + rebias);
  float sum = ferry_float_of_bits(binade) * large + magnitude;

  // The code is put together at the top of a word, where the sign is already.
  const int shift = 31 - __builtin_ctz(format.sign);
  uint32_t code = (ferry_bits_of_float(sum) << shift) + (binade << (shift - dropped));
  // Where NaN has the place of -0, what rounds to zero has to lose its sign.
  float for_sign = format.nan == format.sign ? x + ferry_format_magnitude(format, 1) / 2 : x;
  code |= ferry_bits_of_float(for_sign) & 0x80000000;
  return (__builtin_isnan(x) ? format.nan << shift : code) >> shift;
}

FERRY_SCALAR_INLINE float ferry_half_to_float(uint16_t bits) {
#ifdef FERRY_NATIVE_HALF
  return (float)ferry_half_of_bits(bits);
#else
  return ferry_format_decode(ferry_format_of(FERRY_HALF), bits);
#endif
}

FERRY_SCALAR_INLINE uint16_t ferry_float_to_half(float x) {
#ifdef FERRY_NATIVE_HALF
  return ferry_bits_of_half((_Float16)x);
#else
  return (uint16_t)ferry_format_encode(ferry_format_of(FERRY_HALF), x, false);
#endif
}

FERRY_SCALAR_INLINE float ferry_bfloat16_to_float(uint16_t bits) {
  return ferry_float_of_bits((uint32_t)bits << 16);
}

FERRY_SCALAR_INLINE uint16_t ferry_float_to_bfloat16(float x) {
#ifdef __NVPTX__
  return ferry_bits_of_bfloat16((__bf16)x);
#else
  uint32_t bits = ferry_bits_of_float(x);
  return (uint16_t)((__builtin_isnan(x) ? 0x7fffffff : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
}

#endif
