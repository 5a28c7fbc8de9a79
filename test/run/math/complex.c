// C's complex arithmetic and functions, for float and double, against the host's.
// RUN: %compile -lm && %t
// RUN: %if sim && nvptx && O2 && cuda-toolkit %{ %ferry-cc --offload-arch=sm_90 %opt \
// RUN:   -DWARP_SIZE=32 -I%support %s -lm -o %t.gpu && env FERRY_DEVICE=sim %t.gpu %}
#include "offload.h"

#include <complex.h>
#include <float.h>
#include <math.h>

// clang-format off
#define FUNCTIONS(X, F)                                                                            \
  X((z) * w) X(z / w) X(F(creal)(z)) X(F(cimag)(z)) X(F(cabs)(z)) X(F(carg)(z)) X(F(conj)(z))      \
  X(F(cproj)(z)) X(F(cexp)(z)) X(F(clog)(z)) X(F(csqrt)(z)) X(F(cpow)(z, w)) X(F(csin)(z))         \
  X(F(ccos)(z)) X(F(ctan)(z)) X(F(csinh)(z)) X(F(ccosh)(z)) X(F(ctanh)(z)) X(F(casin)(z))          \
  X(F(cacos)(z)) X(F(catan)(z)) X(F(casinh)(z)) X(F(cacosh)(z)) X(F(catanh)(z))
// clang-format on

#define FOR_FLOAT(name) name##f
#define FOR_DOUBLE(name) name
#define DESCRIBE(...) #__VA_ARGS__,
#define EVALUATE(...) *results++ = (__VA_ARGS__);

static const char *const functions[] = {FUNCTIONS(DESCRIBE, F)};

// The zeros lie on both sides of the branch cuts.
static const double parts[] = {0.0, -0.0, 1e-9, 0.4, -0.8, 2.5, -7};
enum { PARTS = COUNT(parts), INPUTS = PARTS * PARTS, ULPS = 32 };

static void evaluate(double x, double y, double complex *results) {
  {
    float complex z = __builtin_complex((float)x, (float)y), w = z / 8 + 0.5f - 0.25f * I;
    FUNCTIONS(EVALUATE, FOR_FLOAT)
  }
  double complex z = __builtin_complex(x, y), w = z / 8 + 0.5 - 0.25 * I;
  FUNCTIONS(EVALUATE, FOR_DOUBLE)
}

int main(void) {
  static double complex on_device[INPUTS][2 * COUNT(functions)];
#pragma omp target teams distribute parallel for map(to : parts) map(from : on_device)
  for (int i = 0; i < INPUTS; i++)
    evaluate(parts[i / PARTS], parts[i % PARTS], on_device[i]);

  for (int i = 0; i < INPUTS; i++) {
    double complex on_host[COUNT(on_device[0])];
    evaluate(parts[i / PARTS], parts[i % PARTS], on_host);
    for (int f = 0; f < COUNT(on_host); f++) {
      double complex got = on_device[i][f], expected = on_host[f];
      double epsilon = f < COUNT(functions) ? FLT_EPSILON : DBL_EPSILON;
      CASE("%s at %g%+gi: %a%+ai, not %a%+ai", functions[f % COUNT(functions)], parts[i / PARTS],
           parts[i % PARTS], creal(got), cimag(got), creal(expected), cimag(expected));
      EXPECT(got == expected || cabs(got - expected) <= ULPS * epsilon * cabs(expected));
    }
  }
  return verdict();
}
