// Adds C's complex functions to device code; Clang has them only for C++. They are the textbook
// formulas over the GPU's real functions: their error is small against the result's modulus, and
// they do not follow Annex G for infinities and NaNs.
#include_next <complex.h>

#if defined(_OPENMP) && !defined(__cplusplus) && !defined(FERRY_COMPLEX_H) &&                      \
    (defined(__NVPTX__) || defined(__AMDGCN__))
#define FERRY_COMPLEX_H

#define FERRY_INLINE static __inline__ __attribute__((always_inline, unused))

// The forms for float compute in double.
#define FERRY_DEFINE(name, ...)                                                                    \
  FERRY_INLINE double _Complex __ferry_##name(double __x, double __y) { __VA_ARGS__; }             \
  FERRY_INLINE double _Complex name(double _Complex __z) {                                         \
    return __ferry_##name(__real__ __z, __imag__ __z);                                             \
  }                                                                                                \
  FERRY_INLINE float _Complex name##f(float _Complex __z) {                                        \
    return (float _Complex)__ferry_##name(__real__ __z, __imag__ __z);                             \
  }

// -i f(iz), which turns a hyperbolic function into a circular one, and back.
#define FERRY_DEFINE_ROTATED(name, f)                                                              \
  FERRY_DEFINE(name, double _Complex __w = __ferry_##f(-__y, __x);                                 \
               return __builtin_complex(__imag__ __w, -__real__ __w))

#pragma omp begin declare variant match(device = {kind(gpu)})

FERRY_INLINE double creal(double _Complex __z) { return __real__ __z; }
FERRY_INLINE float crealf(float _Complex __z) { return __real__ __z; }
FERRY_INLINE double cimag(double _Complex __z) { return __imag__ __z; }
FERRY_INLINE float cimagf(float _Complex __z) { return __imag__ __z; }
FERRY_INLINE double cabs(double _Complex __z) { return hypot(__real__ __z, __imag__ __z); }
FERRY_INLINE float cabsf(float _Complex __z) { return hypotf(__real__ __z, __imag__ __z); }
FERRY_INLINE double carg(double _Complex __z) { return atan2(__imag__ __z, __real__ __z); }
FERRY_INLINE float cargf(float _Complex __z) { return atan2f(__imag__ __z, __real__ __z); }

FERRY_DEFINE(conj, return __builtin_complex(__x, -__y))
FERRY_DEFINE(cproj, return __builtin_isinf(__x) || __builtin_isinf(__y)
                               ? __builtin_complex(__builtin_inf(), copysign(0.0, __y))
                               : __builtin_complex(__x, __y))
FERRY_DEFINE(cexp, return __builtin_complex(exp(__x) * cos(__y), exp(__x) * sin(__y)))
FERRY_DEFINE(clog, double __m = hypot(__x, __y); return __builtin_complex(
                 __m > 0.7 && __m < 1.5 ? log1p((__x - 1) * (__x + 1) + __y * __y) / 2 : log(__m),
                 atan2(__y, __x)))
FERRY_DEFINE(csqrt, double __large = sqrt(hypot(__x, __y) / 2 + fabs(__x) / 2);
             double __small = __large == 0 ? 0 : fabs(__y) / (2 * __large);
             return __builtin_complex(__x < 0 ? __small : __large,
                                      copysign(__x < 0 ? __large : __small, __y)))
FERRY_DEFINE(csinh, return __builtin_complex(sinh(__x) * cos(__y), cosh(__x) * sin(__y)))
FERRY_DEFINE(ccosh, return __builtin_complex(cosh(__x) * cos(__y), sinh(__x) * sin(__y)))
// Beyond 300 the squares would overflow, and the result no longer changes.
FERRY_DEFINE(ctanh, double __near = fabs(__x) > 300 ? copysign(300.0, __x) : __x;
             double __d = sinh(__near) * sinh(__near) + cos(__y) * cos(__y);
             return __builtin_complex(sinh(__near) * cosh(__near) / __d, sin(__y) * cos(__y) / __d))
FERRY_DEFINE(ccos, return __ferry_ccosh(-__y, __x))
FERRY_DEFINE_ROTATED(csin, csinh)
FERRY_DEFINE_ROTATED(ctan, ctanh)

// Kahan's forms, in the roots of 1 - z and 1 + z, keep the branch cuts in their places.
#define FERRY_ROOTS                                                                                \
  double _Complex __a = __ferry_csqrt(1 - __x, -__y), __b = __ferry_csqrt(1 + __x, __y);           \
  double __h = asinh(__real__ __a * __imag__ __b - __imag__ __a * __real__ __b)
FERRY_DEFINE(casin, FERRY_ROOTS; return __builtin_complex(
                 atan2(__x, __real__ __a *__real__ __b - __imag__ __a * __imag__ __b), __h))
FERRY_DEFINE(cacos, FERRY_ROOTS;
             return __builtin_complex(2 * atan2(__real__ __a, __real__ __b), -__h))
FERRY_DEFINE(cacosh, double _Complex __w = __ferry_cacos(__x, __y);
             return __builtin_complex(fabs(__imag__ __w), copysign(__real__ __w, __y)))
FERRY_DEFINE(catanh, double __r = 1 - fabs(__x);
             return __builtin_complex(copysign(log1p(4 * fabs(__x) / (__r * __r + __y * __y)) / 4,
                                               __x),
                                      atan2(2 * __y, (1 - __x) * (1 + __x) - __y * __y) / 2))
FERRY_DEFINE_ROTATED(casinh, casin)
FERRY_DEFINE_ROTATED(catan, catanh)

FERRY_INLINE double _Complex cpow(double _Complex __z, double _Complex __w) {
  if (__z == 0)
    return __w == 0;
  return cexp(__w * clog(__z));
}
FERRY_INLINE float _Complex cpowf(float _Complex __z, float _Complex __w) {
  return (float _Complex)cpow(__z, __w);
}

#pragma omp end declare variant

#undef FERRY_INLINE
#undef FERRY_DEFINE
#undef FERRY_DEFINE_ROTATED
#undef FERRY_ROOTS
#endif
