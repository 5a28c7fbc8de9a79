// Adasum on the host: one source, compiled for each set of instructions that a CPU may have.
#include "formula.h"

INLINE void step(struct adasum *adasum, char *result, const char *a, const char *b) {
  const struct boundary *at = adasum->boundaries;
  for (size_t i = 0; i < adasum->layers; i++)
    adasum->dots[i] =
        measure(a, b, (struct span){at[i].offset, at[i + 1].offset}, adasum->type, 0, 1);
  if (adasum->complete)
    adasum->complete(adasum->context, adasum->dots);
  for (size_t i = 0; i < adasum->layers; i++)
    mix(result, a, b, (struct span){at[i].offset, at[i + 1].offset}, adasum->dots[i], adasum->type,
        0, 1);
}

// The best comes first. F16C and FMA work on AVX's registers, so they are of no use without it.
#if defined(__x86_64__) && !IS_GPU
#define VERSIONS(X)                                                                                \
  X(avx_f16c_fma, "avx,f16c,fma", CPU_AVX | CPU_F16C | CPU_FMA)                                    \
  X(avx_f16c, "avx,f16c", CPU_AVX | CPU_F16C)                                                      \
  X(avx_fma, "avx,fma", CPU_AVX | CPU_FMA)                                                         \
  X(avx, "avx", CPU_AVX)

unsigned __ferry_cpu_features(void) {
  __builtin_cpu_init();
  return (__builtin_cpu_supports("avx") ? CPU_AVX : 0) |
         (__builtin_cpu_supports("f16c") ? CPU_F16C : 0) |
         (__builtin_cpu_supports("fma") ? CPU_FMA : 0);
}
#else
#define VERSIONS(X)

unsigned __ferry_cpu_features(void) { return 0; }
#endif

#define DEFINE(name, instructions, needs)                                                          \
  __attribute__((target(instructions))) static void step_##name(                                   \
      struct adasum *adasum, char *result, const char *a, const char *b) {                         \
    step(adasum, result, a, b);                                                                    \
  }
VERSIONS(DEFINE)

#define TRY(name, instructions, needs)                                                             \
  if ((adasum->cpu_features & (needs)) == (needs))                                                 \
    return step_##name(adasum, result, a, b);

void __ferry_adasum_on_host(struct adasum *adasum, char *result, const char *a, const char *b) {
  VERSIONS(TRY)
  step(adasum, result, a, b);
}
