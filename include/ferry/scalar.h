// Casts and unary operations on one value, for target regions and the host, in C and C++. Types and
// operations may be chosen at run time, but constant ones cost nothing. docs/elementwise.md has the
// rules and the errors. Not for code that is compiled with -ffast-math.
#ifndef FERRY_SCALAR_H
#define FERRY_SCALAR_H

#include <ferry/scalar/formats.h>
#include <ferry/scalar/functions.h>

enum ferry_unary {
  FERRY_ABS,
  FERRY_NEG,
  FERRY_SIGN,
  FERRY_NOT,
  FERRY_FLOOR,
  FERRY_CEIL,
  FERRY_ROUND,
  FERRY_RECIPROCAL,
  FERRY_SQRT,
  FERRY_EXP,
  FERRY_LOG,
  FERRY_ERF,
  FERRY_SIN,
  FERRY_COS
};

// A value of any type. `bits` is the element as an array holds it, with zeros above.
struct ferry_scalar {
  enum ferry_type type;
  uint64_t bits;
};

// --- Types ---

FERRY_SCALAR_INLINE bool ferry_is_signed_integer(enum ferry_type type) {
  return type >= FERRY_INT8 && type <= FERRY_INT64;
}

// Bool is neither an integer nor floating.
FERRY_SCALAR_INLINE bool ferry_is_integer(enum ferry_type type) {
  return type >= FERRY_INT8 && type <= FERRY_UINT64;
}

FERRY_SCALAR_INLINE bool ferry_is_floating(enum ferry_type type) {
  return type >= FERRY_HALF && type <= FERRY_E5M2FNUZ;
}

FERRY_SCALAR_INLINE bool ferry_unary_takes(enum ferry_unary operation, enum ferry_type type) {
  bool is_real = ferry_is_floating(type) && ferry_type_size(type) > 1;
  switch (operation) {
  case FERRY_ABS:
  case FERRY_SIGN:
    return is_real || ferry_is_integer(type);
  case FERRY_NEG:
    return is_real || ferry_is_signed_integer(type);
  case FERRY_NOT:
    return type == FERRY_BOOL;
  default:
    return is_real && operation >= FERRY_FLOOR && operation <= FERRY_COS;
  }
}

FERRY_SCALAR_INLINE uint64_t ferry_top_bit(enum ferry_type type) {
  return (uint64_t)1 << ((8 * ferry_type_size(type) - 1) & 63);
}

// --- Making scalars ---

// Bits beyond the type's width are dropped, so a negative integer may be given as it is.
FERRY_SCALAR_INLINE struct ferry_scalar ferry_from_bits(enum ferry_type type, uint64_t bits) {
  struct ferry_scalar x = {type, bits & (2 * ferry_top_bit(type) - 1)};
  return x;
}

FERRY_SCALAR_INLINE struct ferry_scalar ferry_from_float(float x) {
  return ferry_from_bits(FERRY_FLOAT, ferry_bits_of_float(x));
}

FERRY_SCALAR_INLINE struct ferry_scalar ferry_from_double(double x) {
  return ferry_from_bits(FERRY_DOUBLE, ferry_bits_of_double(x));
}

// --- The steps of a cast ---

// An integer or bool, extended by its sign if it has one.
FERRY_SCALAR_INLINE int64_t ferry_extend(struct ferry_scalar x) {
  switch (x.type) {
  case FERRY_BOOL:
    return x.bits != 0;
  case FERRY_INT8:
    return (int8_t)x.bits;
  case FERRY_INT16:
    return (int16_t)x.bits;
  case FERRY_INT32:
    return (int32_t)x.bits;
  default:
    return (int64_t)x.bits;
  }
}

// An integer or bool as a `real`. A GPU converts 32 bits faster than 64.
#define FERRY_INTEGER_AS(real, x)                                                                  \
  ((x).type == FERRY_UINT64   ? (real)(x).bits                                                     \
   : (x).type == FERRY_INT64  ? (real)(int64_t)(x).bits                                            \
   : (x).type == FERRY_UINT32 ? (real)(uint32_t)(x).bits                                           \
                              : (real)(int32_t)ferry_extend(x))

// Rounds to nearest even.
FERRY_SCALAR_INLINE float ferry_to_float(struct ferry_scalar x) {
  switch (x.type) {
  case FERRY_HALF:
    return ferry_half_to_float((uint16_t)x.bits);
  case FERRY_BFLOAT16:
    return ferry_bfloat16_to_float((uint16_t)x.bits);
  case FERRY_FLOAT:
    return ferry_float_of_bits((uint32_t)x.bits);
  case FERRY_DOUBLE:
    return (float)ferry_double_of_bits(x.bits);
  default:
    return ferry_is_floating(x.type)
               ? ferry_format_decode(ferry_format_of(x.type), (uint32_t)x.bits)
               : FERRY_INTEGER_AS(float, x);
  }
}

// Likewise.
FERRY_SCALAR_INLINE double ferry_to_double(struct ferry_scalar x) {
  return x.type == FERRY_DOUBLE      ? ferry_double_of_bits(x.bits)
         : ferry_is_floating(x.type) ? (double)ferry_to_float(x)
                                     : FERRY_INTEGER_AS(double, x);
}
#undef FERRY_INTEGER_AS

// An integer that fits in `precision` bits: the lowest of them is set if any below it was.
FERRY_SCALAR_INLINE struct ferry_scalar ferry_shorten(struct ferry_scalar x, int precision) {
  uint64_t reach = (uint64_t)1 << precision, low = (ferry_top_bit(x.type) >> (precision - 1)) - 1;
  bool fits = ferry_is_signed_integer(x.type)
                  ? ferry_from_bits(x.type, x.bits + reach).bits < 2 * reach
                  : x.bits < reach;
  return ferry_from_bits(x.type, fits ? x.bits : (x.bits | ((x.bits & low) + low)) & ~low);
}

// A float that gives what x itself would in any type of 8 or 16 bits. What float cannot hold is
// rounded to odd, which never lands on a tie or a value of a narrower type.
FERRY_SCALAR_INLINE float ferry_to_narrowable(struct ferry_scalar x) {
  if (ferry_type_size(x.type) < 8)
    return ferry_to_float(x.type == FERRY_INT32 || x.type == FERRY_UINT32 ? ferry_shorten(x, 24)
                                                                          : x);
  double wide = ferry_to_double(x.type == FERRY_DOUBLE ? x : ferry_shorten(x, 53));
  float nearest = (float)wide;
  uint32_t truncated =
      ferry_bits_of_float(nearest) - (__builtin_fabs((double)nearest) > __builtin_fabs(wide));
  return ferry_float_of_bits(truncated | ((double)nearest != wide));
}

// Truncates, clamps to the type's range, and makes 0 of NaN.
#define FERRY_TO_INTEGER(name, real)                                                               \
  FERRY_SCALAR_INLINE struct ferry_scalar name(real x, enum ferry_type to) {                       \
    bool is_signed = ferry_is_signed_integer(to);                                                  \
    uint64_t top = ferry_top_bit(to), most = is_signed ? top - 1 : 2 * top - 1;                    \
    real least = is_signed ? -(real)top : 0;                                                       \
    x = is_signed && __builtin_isnan(x) ? 0 : x;                                                   \
    x = x > least ? x : least;                                                                     \
    if (ferry_type_size(to) < 4)                                                                   \
      return ferry_from_bits(to, (uint64_t)(int32_t)(x < (real)most ? x : (real)most));            \
    return ferry_from_bits(to, x >= (real)most      ? most                                         \
                               : to == FERRY_INT32  ? (uint64_t)(int32_t)x                         \
                               : to == FERRY_UINT32 ? (uint32_t)x                                  \
                               : to == FERRY_INT64  ? (uint64_t)(int64_t)x                         \
                                                    : (uint64_t)x);                                \
  }
FERRY_TO_INTEGER(ferry_float_to_integer, float)
FERRY_TO_INTEGER(ferry_double_to_integer, double)
#undef FERRY_TO_INTEGER

FERRY_SCALAR_INLINE struct ferry_scalar ferry_cast_float(float x, enum ferry_type to,
                                                         bool saturate) {
  switch (to) {
  case FERRY_BOOL:
    return ferry_from_bits(to, x != 0);
  case FERRY_HALF:
    return ferry_from_bits(to, ferry_float_to_half(x));
  case FERRY_BFLOAT16:
    return ferry_from_bits(to, ferry_float_to_bfloat16(x));
  case FERRY_FLOAT:
    return ferry_from_float(x);
  case FERRY_DOUBLE:
    return ferry_from_double((double)x);
  default:
    return ferry_is_integer(to)
               ? ferry_float_to_integer(x, to)
               : ferry_from_bits(to, ferry_format_encode(ferry_format_of(to), x, saturate));
  }
}

// A cast takes one of three ways. This one keeps the low bits of ferry_extend().
FERRY_SCALAR_INLINE bool ferry_cast_wraps(enum ferry_type from, enum ferry_type to) {
  return !ferry_is_floating(from) && ferry_is_integer(to);
}

// This one is ferry_cast_wide(). All others go through ferry_to_narrowable().
FERRY_SCALAR_INLINE bool ferry_cast_is_wide(size_t from_size, size_t to_size) {
  return from_size >= 4 && to_size >= 4;
}

FERRY_SCALAR_INLINE struct ferry_scalar ferry_cast_wide(struct ferry_scalar x, enum ferry_type to) {
  return to == FERRY_FLOAT       ? ferry_from_float(ferry_to_float(x))
         : to == FERRY_DOUBLE    ? ferry_from_double(ferry_to_double(x))
         : x.type == FERRY_FLOAT ? ferry_float_to_integer(ferry_to_float(x), to)
                                 : ferry_double_to_integer(ferry_to_double(x), to);
}

// --- The steps of a unary operation ---

// Abs, Neg and Sign need no arithmetic on floating types, and Not is the like for bool.
FERRY_SCALAR_INLINE struct ferry_scalar ferry_sign_operation(enum ferry_unary operation,
                                                             struct ferry_scalar x) {
  uint64_t top = ferry_top_bit(x.type), bits;
  bool is_negative =
      !ferry_is_integer(x.type) || ferry_is_signed_integer(x.type) ? x.bits & top : 0;
  if (operation == FERRY_NOT) {
    bits = !x.bits;
  } else if (!ferry_is_floating(x.type)) {
    bits = operation == FERRY_SIGN                 ? (is_negative ? UINT64_MAX : x.bits != 0)
           : operation == FERRY_NEG || is_negative ? -x.bits
                                                   : x.bits;
  } else if (operation == FERRY_SIGN) {
    uint64_t infinity = ferry_cast_float(__builtin_inff(), x.type, false).bits;
    uint64_t one = ferry_cast_float(1, x.type, false).bits;
    bits = ferry_from_bits(x.type, (x.bits & ~top) - 1).bits < infinity ? (x.bits & top) | one : 0;
  } else {
    bits = operation == FERRY_NEG ? x.bits ^ top : x.bits & ~top;
  }
  return ferry_from_bits(x.type, bits);
}

// For sqrt, NVIDIA's libm would choose an approximation.
#ifdef __clang__
#define FERRY_SQRT_OF(suffix, x) __builtin_elementwise_sqrt(x)
#else
#define FERRY_SQRT_OF(suffix, x) sqrt##suffix(x)
#endif

#define FERRY_FUNCTION(name, real, suffix)                                                         \
  FERRY_SCALAR_INLINE real name(enum ferry_unary operation, real x) {                              \
    return operation == FERRY_FLOOR        ? __builtin_floor##suffix(x)                            \
           : operation == FERRY_CEIL       ? __builtin_ceil##suffix(x)                             \
           : operation == FERRY_ROUND      ? __builtin_rint##suffix(x)                             \
           : operation == FERRY_RECIPROCAL ? 1 / x                                                 \
           : operation == FERRY_SQRT       ? FERRY_SQRT_OF(suffix, x)                              \
           : operation == FERRY_EXP        ? exp##suffix(x)                                        \
           : operation == FERRY_LOG        ? log##suffix(x)                                        \
           : operation == FERRY_ERF        ? erf##suffix(x)                                        \
           : operation == FERRY_SIN        ? sin##suffix(x)                                        \
                                           : cos##suffix(x);                                       \
  }
FERRY_FUNCTION(ferry_float_function, float, f)
FERRY_FUNCTION(ferry_double_function, double, )
#undef FERRY_FUNCTION
#undef FERRY_SQRT_OF

// Whether ferry_short_function() will not do.
FERRY_SCALAR_INLINE bool ferry_needs_any_sine(enum ferry_unary operation, float x) {
  return (operation == FERRY_SIN || operation == FERRY_COS) && ferry_is_far_angle(x);
}

FERRY_SCALAR_INLINE float ferry_short_function(enum ferry_unary operation, float x) {
  switch (operation) {
  case FERRY_RECIPROCAL:
    return ferry_short_reciprocal(x);
  case FERRY_SQRT:
    return ferry_short_sqrt(x);
  case FERRY_EXP:
    return ferry_short_exp(x);
  case FERRY_LOG:
    return ferry_short_log(x);
  case FERRY_ERF:
    return ferry_short_erf(x);
  case FERRY_SIN:
  case FERRY_COS:
    return ferry_short_sine(x, operation == FERRY_COS);
  default:
    return ferry_float_function(operation, x);
  }
}

// --- Casts and unary operations ---

// `saturate` matters only to the 8-bit floats.
FERRY_SCALAR_INLINE struct ferry_scalar ferry_scalar_cast(struct ferry_scalar x, enum ferry_type to,
                                                          bool saturate) {
  if (ferry_cast_wraps(x.type, to))
    return ferry_from_bits(to, (uint64_t)ferry_extend(x));
  if (ferry_cast_is_wide(ferry_type_size(x.type), ferry_type_size(to)))
    return ferry_cast_wide(x, to);
  return ferry_cast_float(ferry_to_narrowable(x), to, saturate);
}

// The result has x's type. Unless ferry_unary_takes() that type, it is x itself.
FERRY_SCALAR_INLINE struct ferry_scalar ferry_scalar_unary(enum ferry_unary operation,
                                                           struct ferry_scalar x) {
  if (!ferry_unary_takes(operation, x.type))
    return x;
  if (operation < FERRY_FLOOR)
    return ferry_sign_operation(operation, x);
  if (x.type == FERRY_DOUBLE)
    return ferry_from_double(ferry_double_function(operation, ferry_to_double(x)));
  float value = ferry_to_float(x);
  if (x.type == FERRY_FLOAT)
    return ferry_from_float(ferry_float_function(operation, value));
  value = ferry_needs_any_sine(operation, value) ? ferry_any_sine(value, operation == FERRY_COS)
                                                 : ferry_short_function(operation, value);
  return ferry_cast_float(value, x.type, false);
}

#endif
