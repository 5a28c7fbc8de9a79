// The simulator honours the rounding mode of PTX's instructions, and names one that it lacks.
// RUN: %ferry-cc --offload-arch=sim-nvptx -O2 -I%support %s -o %t && %t
// RUN: not %ferry-cc --offload-arch=sim-nvptx -O2 -I%support %s -o %t -DUNKNOWN 2>&1 | FileCheck %s
// CHECK: the simulator does not support the inline assembly "sub.rz.f64 $0, $2, $1;"
#define WARP_SIZE 32
#include "offload.h"

int main(void) {
#pragma omp target
  {
    volatile double one = 1, tiny = 0x1p-80, half = 2.5;
    volatile float third = 3, subnormal = 0x1p-140f;
    volatile long long odd = (1ll << 60) + 1;
#ifdef __NVPTX__
    DEVICE_EXPECT(__nvvm_add_rp_d(one, tiny) == 1 + 0x1p-52);
    DEVICE_EXPECT(__nvvm_add_rn_d(one, tiny) == 1);
    DEVICE_EXPECT(__nvvm_fma_rm_d(-one, one, -tiny) == -1 - 0x1p-52);
    DEVICE_EXPECT(__nvvm_rcp_rz_f(third) == 0x1.555554p-2f);
    DEVICE_EXPECT(__nvvm_rcp_rp_f(third) == 0x1.555556p-2f);
    DEVICE_EXPECT(__nvvm_mul_rz_ftz_f(subnormal, 0x1p30f) == 0);
    DEVICE_EXPECT(__nvvm_mul_rz_f(subnormal, 0x1p30f) == 0x1p-110f);
    DEVICE_EXPECT(__nvvm_d2i_rn(half) == 2 && __nvvm_d2i_rm(-half) == -3);
    DEVICE_EXPECT(__nvvm_d2i_rp(1 / tiny) == INT32_MAX && __nvvm_d2ui_rn(-half) == 0);
    DEVICE_EXPECT(__nvvm_ll2d_rp(odd) == 0x1p60 + 256 && __nvvm_ll2f_rz(-odd) == -0x1p60f);
    double difference;
#ifdef UNKNOWN
    __asm__("sub.rz.f64 %0, %2, %1;" : "=d"(difference) : "d"(tiny), "d"(one));
#else
    __asm__("sub.rz.f64 %0, %1, %2;" : "=d"(difference) : "d"(one), "d"(tiny));
#endif
    DEVICE_EXPECT(difference == 1 - 0x1p-53);
#endif
  }
  return verdict();
}
