// The instructions that ROCm's math library builds on, and that libm has no function for.
#ifndef FERRY_SIM_AMD_FLOAT_H
#define FERRY_SIM_AMD_FLOAT_H

#include <stdint.h>

#define AMD_FLOAT_DECLARE(type, suffix)                                                            \
  type amd_mantissa_##suffix(type x);                                                              \
  int32_t amd_exponent_##suffix(type x);                                                           \
  type amd_fraction_##suffix(type x);
AMD_FLOAT_DECLARE(float, f32)
AMD_FLOAT_DECLARE(double, f64)

double amd_reciprocal(double x);
double amd_reciprocal_root(double x);
float amd_median(float a, float b, float c);

// 53 bits of 2/pi for reducing the angle `x`. Segment 0 has the first that matter to it.
double amd_two_over_pi(double x, uint32_t segment);

#endif
