// Every real function of C99's <math.h>, for float and double, against the host's. A build for an
// NVIDIA GPU has libdevice inlined, so the last line runs that on the simulator.
// RUN: %compile -lm && %t
// RUN: %if sim && nvptx && cuda-toolkit %{ %ferry-cc --offload-arch=sm_90 %opt -DWARP_SIZE=32 \
// RUN:   -I%support %s -lm -o %t.gpu && env FERRY_DEVICE=sim %t.gpu %}
#include "offload.h"

#include <float.h>
#include <math.h>

// Each row has the error allowed, in units of the last place, and an expression in x and y. It
// spells a function's name F(name). Two are missing: nexttoward takes a long double, which no GPU
// has, and Clang's headers have no working nan() for C on either vendor's.
// clang-format off
#define FUNCTIONS(X, F)                                                                            \
  X(4, F(acos)(x)) X(4, F(asin)(x)) X(4, F(atan)(x)) X(4, F(atan2)(x, y)) X(4, F(cos)(x))          \
  X(4, F(sin)(x)) X(6, F(tan)(x)) X(6, F(acosh)(x)) X(6, F(asinh)(x)) X(6, F(atanh)(x))            \
  X(4, F(cosh)(x)) X(4, F(sinh)(x)) X(4, F(tanh)(x)) X(4, F(exp)(x)) X(4, F(exp2)(x))              \
  X(4, F(expm1)(x)) X(0, F(frexp)(x, &integer))                                                    \
  X(0, isfinite(x) ? (F(frexp)(x, &integer), integer) : 0) X(0, isnormal(x) ? F(ilogb)(x) : 0)     \
  X(0, F(ldexp)(x, 3)) X(4, F(log)(x)) X(4, F(log10)(x)) X(4, F(log1p)(x)) X(4, F(log2)(x))        \
  X(0, F(logb)(x)) X(0, F(modf)(x, &real)) X(0, (F(modf)(x, &real), real)) X(0, F(scalbn)(x, -3))  \
  X(0, F(scalbln)(x, 5)) X(4, F(cbrt)(x)) X(0, F(fabs)(x)) X(4, F(hypot)(x, y))                    \
  X(6, F(pow)(x, y)) X(1, F(sqrt)(x)) X(4, F(erf)(x)) X(8, F(erfc)(x))                             \
  X(8, F(lgamma)(F(fabs)(x))) X(12, F(tgamma)(x)) X(0, F(ceil)(x)) X(0, F(floor)(x))               \
  X(0, F(nearbyint)(x)) X(0, F(rint)(x)) X(0, F(lrint)(small)) X(0, F(llrint)(small))              \
  X(0, F(round)(x)) X(0, F(lround)(small)) X(0, F(llround)(small)) X(0, F(trunc)(x))               \
  X(0, F(fmod)(x, y)) X(0, F(remainder)(x, y)) X(0, F(remquo)(x, y, &integer))                     \
  X(0, (F(remquo)(small, 0.75f, &integer), integer % 8)) X(0, F(copysign)(x, y))                   \
  X(0, F(nextafter)(x, y)) X(0, F(fdim)(x, y)) X(0, F(fmax)(x, y)) X(0, F(fmin)(x, y))             \
  X(0, F(fma)(x, y, x)) X(0, !isinf(x)) X(0, !isnan(x)) X(0, !signbit(x))                          \
  X(0, fpclassify(x) == FP_SUBNORMAL) X(0, isless(x, y)) X(0, isunordered(x, y))
// clang-format on

#define FOR_FLOAT(name) name##f
#define FOR_DOUBLE(name) name
#define DESCRIBE(ulps, ...) {ulps, #__VA_ARGS__},
#define EVALUATE(ulps, ...) *results++ = (double)(__VA_ARGS__);

static const struct {
  int ulps;
  const char *text;
} functions[] = {FUNCTIONS(DESCRIBE, F)};

#define DEFINE_EVALUATOR(type, F)                                                                  \
  static void evaluate_##type(type x, type y, double *results) {                                   \
    type real, small = F(fabs)(x) < 1e6f ? x : 0;                                                  \
    int integer;                                                                                   \
    FUNCTIONS(EVALUATE, F)                                                                         \
  }
DEFINE_EVALUATOR(float, FOR_FLOAT)
DEFINE_EVALUATOR(double, FOR_DOUBLE)

// The large ones take the slow path of the trigonometric functions.
static const double inputs[] = {0,   0.3,   -0.7,  0.5,   1,        2.5,      -3.5,      7.25, 21.1,
                                1e5, 3e+12, -1e30, 1e300, 0x1p-140, INFINITY, -INFINITY, NAN};
enum { INPUTS = COUNT(inputs), PAIRS = INPUTS * INPUTS };

typedef double Results[2][COUNT(functions)];

static void evaluate(double x, double y, Results results) {
  evaluate_float((float)x, (float)y, results[0]);
  evaluate_double(x, y, results[1]);
}

int main(void) {
  static Results on_device[PAIRS];
#pragma omp target teams distribute parallel for map(to : inputs) map(from : on_device)
  for (int i = 0; i < PAIRS; i++)
    evaluate(inputs[i / INPUTS], inputs[i % INPUTS], on_device[i]);

  for (int i = 0; i < PAIRS; i++) {
    Results on_host;
    evaluate(inputs[i / INPUTS], inputs[i % INPUTS], on_host);
    for (int is_double = 0; is_double < 2; is_double++) {
      for (int f = 0; f < COUNT(functions); f++) {
        double got = on_device[i][is_double][f], expected = on_host[is_double][f];
        double ulp = is_double ? fmax(fabs(expected), DBL_MIN) * DBL_EPSILON
                               : fmax(fabs(expected), FLT_MIN) * FLT_EPSILON;
        CASE("%s for %s x = %g, y = %g: %a, not %a", functions[f].text,
             is_double ? "double" : "float", inputs[i / INPUTS], inputs[i % INPUTS], got, expected);
        EXPECT(isnan(expected)
                   ? isnan(got)
                   : got == expected ||
                         (isfinite(expected) && fabs(got - expected) <= functions[f].ulps * ulp));
      }
    }
  }
  return verdict();
}
