#include "constructs.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type.
#define DEFINE_CONSTRUCTS(name, T, one)                                                            \
  void typed_add_##name(size_t n, void *to, const void *from, int addend) {                        \
    T *out = to;                                                                                   \
    const T *x = from;                                                                             \
    _Pragma("omp target teams distribute parallel for") for (size_t i = 0; i < n; i++) out[i] =    \
        x[i] + addend * (one);                                                                     \
  }                                                                                                \
                                                                                                   \
  double typed_sum_##name(size_t n, const void *from) {                                            \
    const T *x = from;                                                                             \
    T sum = 0;                                                                                     \
    _Pragma("omp target teams distribute parallel for reduction(+ : sum)") for (size_t i = 0;      \
                                                                                i < n; i++) sum += \
        x[i];                                                                                      \
    return __real__ sum + __imag__ sum;                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_CONSTRUCTS(i8, int8_t, 1)
DEFINE_CONSTRUCTS(i16, int16_t, 1)
DEFINE_CONSTRUCTS(i32, int32_t, 1)
DEFINE_CONSTRUCTS(i64, int64_t, 1)
DEFINE_CONSTRUCTS(f32, float, 1)
DEFINE_CONSTRUCTS(c64, double _Complex, 1 + 1.0i)
