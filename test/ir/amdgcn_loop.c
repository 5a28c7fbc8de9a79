// On every AMD GPU a simple loop, and its variant, need no scratch memory, spill, call or LDS.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{s_swappc|scratch_|[^_a-z]ds_}}' \
// DEFINE:   --implicit-check-not='{{buffer_(load|store)|_(fixed_size|spill_count): +[1-9]}}' \
// DEFINE:   --implicit-check-not='{{_long\.[0-9]+>}}'
// RUN: %amdgcn-code gfx908 | %{check} -DLANES=64
// RUN: %amdgcn-code gfx90a | %{check} -DLANES=64
// RUN: %amdgcn-code gfx942 | %{check} -DLANES=64
// RUN: %amdgcn-code gfx1100 | %{check} -DLANES=32

// CHECK-LABEL: _triad_l{{[0-9]+}}>:
// CHECK: global_load_{{dwordx2|b64}}
// CHECK: v_fma{{c?}}_f64
// CHECK: global_store_{{dwordx2|b64}}
// CHECK-LABEL: _triad_l{{[0-9]+}}_long>:
// CHECK-LABEL: amdhsa.kernels:
// CHECK: .private_segment_fixed_size: 0
// CHECK: .uses_dynamic_stack: false
// CHECK-NEXT: .vgpr_count: {{[1-2]?[0-9]$}}
// CHECK-NEXT: .vgpr_spill_count: 0
// CHECK-NEXT: .wavefront_size: [[LANES]]
void triad(double *a, const double *b, const double *c, long count) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < count; i++)
    a[i] = b[i] + 3 * c[i];
}
