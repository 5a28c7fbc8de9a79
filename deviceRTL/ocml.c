// The constants that select among the variants in ROCm's math library, which ferry-cc links.
#include "gpu.h"

#ifdef __AMDGPU__
#define CHOICE REPLACEABLE const __gpu_constant

CHOICE bool __oclc_unsafe_math_opt = false;
CHOICE bool __oclc_finite_only_opt = false;
CHOICE bool __oclc_daz_opt = false;
CHOICE bool __oclc_correctly_rounded_sqrt32 = true;

// gfx900, the oldest GPU that Ferry takes. Its code is right for all later ones.
CHOICE int32_t __oclc_ISA_version = 9000;
#endif
