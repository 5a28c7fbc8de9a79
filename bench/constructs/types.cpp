#include "forall.h"

#include <complex>

namespace {

template <class T> void add(size_t n, void *to, const void *from, T addend) {
  T *out = static_cast<T *>(to);
  const T *x = static_cast<const T *>(from);
  for_all(n, [=](size_t i) { out[i] = x[i] + addend; });
}

template <class T> double sum(size_t n, const void *from) {
  const T *x = static_cast<const T *>(from);
  std::complex<double> total = add_all(n, T(), [=](size_t i) { return x[i]; });
  return total.real() + total.imag();
}

} // namespace

#define DEFINE_CONSTRUCTS(name, T, ...)                                                            \
  void typed_add_##name(size_t n, void *out, const void *x, int addend) {                          \
    add(n, out, x, T(__VA_ARGS__));                                                                \
  }                                                                                                \
  double typed_sum_##name(size_t n, const void *x) { return sum<T>(n, x); }

DEFINE_CONSTRUCTS(i8, int8_t, addend)
DEFINE_CONSTRUCTS(i16, int16_t, addend)
DEFINE_CONSTRUCTS(i32, int32_t, addend)
DEFINE_CONSTRUCTS(i64, int64_t, addend)
DEFINE_CONSTRUCTS(f32, float, addend)
DEFINE_CONSTRUCTS(c64, std::complex<double>, addend, addend)
