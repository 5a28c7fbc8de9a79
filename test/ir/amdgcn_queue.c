// The queue to the host in AMD machine code. The host's count is read past every cache, and a
// request is written in 16-byte stores and then pushed out of the L2 cache.
// RUN: %amdgcn-code gfx908 | FileCheck %s --check-prefixes=CHECK,GFX908
// RUN: %amdgcn-code gfx90a | FileCheck %s --check-prefixes=CHECK,GFX90A
// RUN: %amdgcn-code gfx942 | FileCheck %s --check-prefixes=CHECK,GFX942
// RUN: %amdgcn-code gfx1100 | FileCheck %s --check-prefixes=CHECK,GFX11
#include <stdio.h>

// CHECK-LABEL: <__ferry_message_send>:
// CHECK: global_atomic_add
// CHECK: s_sleep
// GFX908: buffer_wbinvl1_vol
// GFX908: global_load_dword {{.*}} glc
// GFX90A: buffer_invl2
// GFX90A: global_load_dword {{.*}} glc
// GFX942: buffer_inv sc0 sc1
// GFX942: global_load_dword {{.*}} sc0 sc1
// GFX11: buffer_gl1_inv
// GFX11: global_load_b32 {{.*}} glc

// GFX908-COUNT-4: flat_store_dwordx4
// GFX908-NEXT: s_waitcnt vmcnt(0)
// GFX90A-COUNT-4: flat_store_dwordx4
// GFX90A-NEXT: s_waitcnt vmcnt(0)
// GFX90A-NEXT: buffer_wbl2
// GFX942-COUNT-4: flat_store_dwordx4 {{.*}} sc0 sc1
// GFX942-NEXT: s_waitcnt vmcnt(0)
// GFX942-NEXT: buffer_wbl2 sc0 sc1
// GFX11-COUNT-4: flat_store_b128 {{.*}} dlc
// GFX11-NEXT: s_waitcnt_vscnt null, 0x0

// The stores are inside the loop, where a lane that has room does not wait for one that has none.
// CHECK-NOT: s_setpc
// CHECK: s_{{c?}}branch{{[_a-z0-9]*}} 6{{[0-9][0-9][0-9][0-9]$}}
// CHECK: s_setpc
void say(void) {
#pragma omp target
  puts("hello");
}
