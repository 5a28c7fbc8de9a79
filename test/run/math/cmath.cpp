// C++'s <cmath> and <complex> take other paths through Clang's headers than C's do.
// RUN: %compile-c++ && %t
#include "offload.h"

#include <cmath>
#include <complex>
#include <limits>

enum { RESULTS = 16 };

template <typename T> static void evaluate(T x, std::complex<T> *results) {
  std::complex<T> z(x, 2 * x), w(1 - x, x);
  const std::complex<T> all[RESULTS] = {
      std::sin(x),
      std::pow(x, 3),
      std::pow(x, x),
      std::abs(-x),
      std::erf(x),
      T(std::abs(int(-9 * x))),
      T(std::isnan(x) + 2 * std::isinf(1 / (0 * x)) + 4 * std::isfinite(x) + 8 * std::signbit(-x)),
      z * w,
      z / w,
      std::abs(z),
      std::arg(z),
      std::exp(z),
      std::log(z),
      std::sqrt(z),
      std::sin(z),
      std::pow(z, w)};
  for (int i = 0; i < RESULTS; i++)
    results[i] = all[i];
}

template <typename T> static void compare(T x) {
  std::complex<T> on_host[RESULTS], on_device[RESULTS];
  evaluate(x, on_host);
#pragma omp target map(from : on_device)
  evaluate(x, on_device);
  for (int i = 0; i < RESULTS; i++) {
    CASE("result %d in %zu bytes", i, sizeof x);
    EXPECT(std::abs(on_device[i] - on_host[i]) <=
           16 * std::numeric_limits<T>::epsilon() * std::abs(on_host[i]));
  }
}

int main() {
  compare(0.75f);
  compare(0.75);
  return verdict();
}
