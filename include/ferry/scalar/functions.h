// Part of <ferry/scalar.h>: functions whose results are rounded to half or bfloat16. With libm's, a
// GPU could not keep up with its memory. The error of these is less than a hundredth of the
// result's last place. The polynomials are minimax fits.
#ifndef FERRY_SCALAR_FUNCTIONS_H
#define FERRY_SCALAR_FUNCTIONS_H

#include <ferry/scalar/formats.h>
#include <math.h>

// A reciprocal of 11 bits is never within 2^-22 of a tie, so one that is good to 2^-23 rounds
// alike.
FERRY_SCALAR_INLINE float ferry_short_reciprocal(float x) {
#ifdef __NVPTX__
  float reciprocal;
  __asm__("rcp.approx.f32 %0, %1;" : "=f"(reciprocal) : "f"(x));
  return reciprocal;
#else
  return 1 / x;
#endif
}

// A root can be nearer to a tie, so it takes one of Newton's steps. It has no branch.
FERRY_SCALAR_INLINE float ferry_short_sqrt(float x) {
#ifdef __NVPTX__
  float inverse = __nvvm_rsqrt_approx_f(x), root = x * inverse;
  root = __builtin_fmaf(__builtin_fmaf(-root, root, x), inverse / 2, root);
  return x == 0 || x == __builtin_inff() ? x : root;
#else
  return sqrtf(x);
#endif
}

FERRY_SCALAR_INLINE float ferry_short_exp(float x) {
#ifdef __NVPTX__
  return __nvvm_ex2_approx_f(x * 1.44269502f);
#else
  return expf(x);
#endif
}

FERRY_SCALAR_INLINE float ferry_short_log(float x) {
#ifdef __NVPTX__
  // The instruction's error of 2^-22 is absolute around 1, so a series takes over there.
  float f = x - 1, series = __builtin_fmaf(f, -1.0f / 4, 1.0f / 3);
  series = __builtin_fmaf(series, f, -1.0f / 2);
  series = __builtin_fmaf(series, f, 1);
  bool is_near = __builtin_fabsf(f) < 1.0f / 16;
  float binary = __nvvm_lg2_approx_f(x);
  return is_near ? series * f : binary * 0.693147182f;
#else
  return logf(x);
#endif
}

FERRY_SCALAR_INLINE float ferry_short_erf(float x) {
  // From the end of the fit's range on, erf rounds to 1 in both types.
  const float end = 2.625f;
  x = __builtin_fabsf(x) > end ? __builtin_copysignf(end, x) : x;
  float square = x * x, sum = -9.03738062e-9f;
  sum = __builtin_fmaf(sum, square, 3.82439339e-7f);
  sum = __builtin_fmaf(sum, square, -7.44085264e-6f);
  sum = __builtin_fmaf(sum, square, 8.98654835e-5f);
  sum = __builtin_fmaf(sum, square, -7.70771527e-4f);
  sum = __builtin_fmaf(sum, square, 5.07683121e-3f);
  sum = __builtin_fmaf(sum, square, -2.67128926e-2f);
  sum = __builtin_fmaf(sum, square, 0.112754315f);
  sum = __builtin_fmaf(sum, square, -0.37610811f);
  sum = __builtin_fmaf(sum, square, 1.12837851f);
  return sum * x;
}

FERRY_SCALAR_INLINE bool ferry_is_far_angle(float x) { return __builtin_fabsf(x) > 65536; }

// For angles that are not far.
FERRY_SCALAR_INLINE float ferry_short_sine(float x, bool is_cosine) {
  // Adding this leaves the nearest integer in a float's low bits.
  const float rounder = 1.5f * (1 << 23), inverse_pi = 0.318309873f;
  // Both parts are positive, which keeps the sign of a zero.
  const float pi_high = 3.14159250f, pi_low = 1.50995799e-7f;
  float count = is_cosine ? __builtin_fmaf(x, inverse_pi, 0.5f) + rounder
                          : __builtin_fmaf(x, inverse_pi, rounder);
  float half_turns = count - rounder - (is_cosine ? 0.5f : 0);
  float rest = __builtin_fmaf(half_turns, -pi_low, __builtin_fmaf(half_turns, -pi_high, x));

  float square = rest * rest, sum = -1.84722623e-4f;
  sum = __builtin_fmaf(sum, square, 8.31138529e-3f);
  sum = __builtin_fmaf(sum, square, -0.166655138f);
  sum = __builtin_fmaf(sum, square, 0.999998987f);
  uint32_t flip = ferry_bits_of_float(count) << 31;
  return ferry_float_of_bits(ferry_bits_of_float(sum * rest) + flip);
}

// libm's reduction of a far angle is long, so there is one copy of it.
__attribute__((noinline, unused)) static float ferry_any_sine(float x, bool is_cosine) {
  return !ferry_is_far_angle(x) ? ferry_short_sine(x, is_cosine) : is_cosine ? cosf(x) : sinf(x);
}

#endif
