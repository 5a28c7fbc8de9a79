// A league reduction in AMD machine code, against the sequences of LLVM's memory model for each
// GPU: shuffles across lanes, then a slot that is released to the device, counted in and acquired.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=s_swappc --implicit-check-not=scratch_
// RUN: %amdgcn-code gfx908 | %{check} --check-prefixes=CHECK,WAVE64,GFX9,GFX908
// RUN: %amdgcn-code gfx90a | %{check} --check-prefixes=CHECK,WAVE64,GFX9,GFX90A
// RUN: %amdgcn-code gfx942 | %{check} --check-prefixes=CHECK,WAVE64,GFX942
// RUN: %amdgcn-code gfx1100 | %{check} --check-prefixes=CHECK,GFX11

// A double crosses as two words, in five steps for 32 lanes and six for 64.
// CHECK-LABEL: _sum_l{{[0-9]+}}>:
// CHECK-COUNT-10: ds_bpermute_b32
// WAVE64-COUNT-2: ds_bpermute_b32
// CHECK-NOT: ds_bpermute_b32
// CHECK: s_barrier

// These have one L2 cache, so only the caches above it are invalidated.
// GFX9: flat_store_dwordx2
// GFX9-NOT: atomic
// GFX9: s_waitcnt vmcnt(0)
// GFX9: flat_atomic_add {{.*}} glc
// GFX9-NEXT: s_waitcnt vmcnt(0)
// GFX9-NEXT: buffer_wbinvl1_vol
// GFX11: flat_store_b64
// GFX11-NOT: atomic
// GFX11: s_waitcnt_vscnt null, 0x0
// GFX11: flat_atomic_add_u32 {{.*}} glc
// GFX11-NEXT: s_waitcnt vmcnt(0)
// GFX11-NEXT: buffer_gl1_inv
// GFX11-NEXT: buffer_gl0_inv

// This has several. `sc1` alone is the device's scope.
// GFX942: flat_store_dwordx2
// GFX942-NOT: atomic
// GFX942: buffer_wbl2 sc1{{$}}
// GFX942-NOT: atomic
// GFX942: s_waitcnt vmcnt(0)
// GFX942: flat_atomic_add {{.*}} sc0{{$}}
// GFX942-NEXT: s_waitcnt vmcnt(0)
// GFX942-NEXT: buffer_inv sc1{{$}}

// The last team reads the slots with vector loads: the scalar cache is not invalidated.
// CHECK: flat_load_{{dwordx2|b64}}
// CHECK: ds_bpermute_b32

// The answer's halves go to the host, and the flag follows a release to the system.
// GFX942-COUNT-2: global_store_dwordx2 {{.*}} sc0 sc1
// CHECK: global_atomic_add
// GFX908: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
// GFX90A: buffer_wbl2
// GFX90A-NEXT: s_waitcnt vmcnt(0)
// GFX90A: buffer_invl2
// GFX9: global_store_dword v
// GFX942: buffer_wbl2 sc0 sc1
// GFX942-NEXT: s_waitcnt vmcnt(0)
// GFX942: global_store_dword {{.*}} sc0 sc1
// GFX11: global_store_b128
// GFX11: s_waitcnt_vscnt null, 0x0
// GFX11: global_store_b32
// CHECK: s_endpgm
// CHECK-LABEL: _sum_l{{[0-9]+}}_long>:
double sum(const double *x, long count) {
  double total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (long i = 0; i < count; i++)
    total += x[i];
  return total;
}
