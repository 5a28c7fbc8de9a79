// A build for the simulator has no vendor's math library, so its calls to libdevice (__nv_sinf) and
// to OCML (__ocml_sin_f32) go to the host's libm (sinf).
#include "rewrite.h"

#include <complex.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <stdio.h>

// Each also has a form for float. A GPU passes complex numbers in another way than the host does,
// so no function that takes one belongs here.
static const char *const host_functions[] = {
    "acos",   "acosh",    "asin",    "asinh",     "atan",      "atan2",     "atanh", "cbrt",
    "ceil",   "copysign", "cos",     "cosh",      "erf",       "erfc",      "exp",   "exp10",
    "exp2",   "expm1",    "fabs",    "fdim",      "floor",     "fma",       "fmax",  "fmin",
    "fmod",   "frexp",    "hypot",   "ilogb",     "j0",        "j1",        "jn",    "ldexp",
    "lgamma", "llrint",   "llround", "log",       "log10",     "log1p",     "log2",  "logb",
    "lrint",  "lround",   "modf",    "nan",       "nearbyint", "nextafter", "pow",   "remainder",
    "remquo", "rint",     "round",   "roundeven", "scalbln",   "scalbn",    "sin",   "sincos",
    "sinh",   "sqrt",     "tan",     "tanh",      "tgamma",    "trunc",     "y0",    "y1",
    "yn"};

// OCML's complex numbers.
typedef double double_parts __attribute__((vector_size(2 * sizeof(double))));
typedef float float_parts __attribute__((vector_size(2 * sizeof(float))));

// What Clang's headers make of standard functions and macros, and the commonest extensions.
#define VENDOR_FUNCTIONS(X)                                                                        \
  X(__nv_isnand, int, (double x), isnan(x))                                                        \
  X(__nv_isnanf, int, (float x), isnan(x))                                                         \
  X(__nv_isinfd, int, (double x), isinf(x) != 0)                                                   \
  X(__nv_isinff, int, (float x), isinf(x) != 0)                                                    \
  X(__nv_isfinited, int, (double x), isfinite(x))                                                  \
  X(__nv_finitef, int, (float x), isfinite(x))                                                     \
  X(__nv_signbitd, int, (double x), signbit(x) != 0)                                               \
  X(__nv_signbitf, int, (float x), signbit(x) != 0)                                                \
  X(__nv_float2ll_rn, long long, (float x), llrintf(x))                                            \
  X(__nv_abs, int, (int x), abs(x))                                                                \
  X(__nv_llabs, long long, (long long x), llabs(x))                                                \
  X(__nv_min, int, (int x, int y), MIN(x, y))                                                      \
  X(__nv_max, int, (int x, int y), MAX(x, y))                                                      \
  X(__nv_powi, double, (double x, int n), pow(x, n))                                               \
  X(__nv_powif, float, (float x, int n), pow(x, n))                                                \
  X(__nv_rsqrt, double, (double x), 1 / sqrt(x))                                                   \
  X(__nv_rsqrtf, float, (float x), 1 / sqrtf(x))                                                   \
  X(__nv_fast_fdividef, float, (float x, float y), x / y)                                          \
  X(__ocml_pown_f64, double, (double x, int n), pow(x, n))                                         \
  X(__ocml_pown_f32, float, (float x, int n), pow(x, n))                                           \
  X(__ocml_cabs_f64, double, (double_parts z), hypot(z[0], z[1]))                                  \
  X(__ocml_cabs_f32, float, (float_parts z), hypotf(z[0], z[1]))                                   \
  X(__ocml_rsqrt_f64, double, (double x), 1 / sqrt(x))                                             \
  X(__ocml_rsqrt_f32, float, (float x), 1 / sqrtf(x))                                              \
  X(__ocml_sincos_f64, double, (double x, double *cosine), (*cosine = cos(x), sin(x)))             \
  X(__ocml_sincos_f32, float, (float x, float *cosine), (*cosine = cosf(x), sinf(x)))

#define DEFINE(name, type, parameters, value)                                                      \
  static type sim##name parameters { return (type)(value); }
VENDOR_FUNCTIONS(DEFINE)

// Flang calls these for amdgcn.
#define COMPLEX_FUNCTIONS(X) X(cexp) X(clog) X(csqrt) X(csin) X(ccos) X(ctan) X(ctanh)

#define DEFINE_COMPLEX(name)                                                                       \
  static double_parts sim__ocml_##name##_f64(double_parts z) {                                     \
    return __builtin_bit_cast(double_parts, name(__builtin_complex(z[0], z[1])));                  \
  }                                                                                                \
  static float_parts sim__ocml_##name##_f32(float_parts z) {                                       \
    return __builtin_bit_cast(float_parts, name##f(__builtin_complex(z[0], z[1])));                \
  }
COMPLEX_FUNCTIONS(DEFINE_COMPLEX)

#define COMPLEX_ROWS(name) ROW(__ocml_##name##_f64) ROW(__ocml_##name##_f32)
#define ROW(name, ...) {#name, (void *)sim##name},
static const struct {
  const char *name;
  void *function;
} vendor_functions[] = {VENDOR_FUNCTIONS(ROW) COMPLEX_FUNCTIONS(COMPLEX_ROWS)};

static const char *after(const char *text, const char *prefix) {
  return starts_with(text, prefix) ? text + strlen(prefix) : text;
}

static void *host_function(const char *name, const char *suffix) {
  char symbol[32];
  snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
  void *libm = dlopen(LIBM_SO, RTLD_NOW);
  void *function = dlsym(libm, symbol);
  dlclose(libm);
  return function;
}

void *find_math_function(const char *name) {
  for (size_t i = 0; i < COUNT_OF(vendor_functions); i++)
    if (strcmp(name, vendor_functions[i].name) == 0)
      return vendor_functions[i].function;

  static const char *const prefixes[] = {"__nv_fast_", "__nv_", "__ocml_native_", "__ocml_"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    name = after(name, prefixes[i]);
  for (size_t i = 0; i < COUNT_OF(host_functions); i++) {
    if (!starts_with(name, host_functions[i]))
      continue;
    const char *suffix = after(name, host_functions[i]);
    if (!*suffix || strcmp(suffix, "_f64") == 0)
      return host_function(host_functions[i], "");
    if (strcmp(suffix, "f") == 0 || strcmp(suffix, "_f32") == 0)
      return host_function(host_functions[i], "f");
  }
  return NULL;
}
