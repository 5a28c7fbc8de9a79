// RUN: %nvptx-ir -O2 > %t.nvptx.ll
// RUN: %amdgcn-ir -O2 > %t.amdgcn.ll

// The runtime and Clang's callbacks inline away, and leave the hardware's shuffles.
// DEFINE: %{inlined} = FileCheck %s --implicit-check-not='{{call .*(@__kmpc_|@__ferry_|@_omp_)}}'
// RUN: %{inlined} --check-prefixes=CHECK,NVPTX < %t.nvptx.ll
// RUN: %{inlined} --check-prefixes=CHECK,AMDGCN < %t.amdgcn.ll
// CHECK: define {{.*}}_dot_l
// NVPTX: call i32 @llvm.nvvm.shfl.sync.down.i32
// AMDGCN: call {{.*}}i32 @llvm.amdgcn.ds.bpermute

// Teams count themselves in with a release and an acquire at device scope. The kernel and its
// variant each have two counters: the reduction's, and that of finished teams.
// RUN: FileCheck %s --check-prefix=PTX-ADD --implicit-check-not='atomicrmw add' < %t.nvptx.ll
// RUN: FileCheck %s --check-prefix=GCN-ADD --implicit-check-not='atomicrmw add' < %t.amdgcn.ll
// PTX-ADD-COUNT-4: asm sideeffect "atom.acq_rel.gpu.add.u32
// GCN-ADD-COUNT-4: atomicrmw add {{.*}} i32 1 syncscope("agent") acquire
// RUN: FileCheck %s --check-prefix=GCN-RELEASE < %t.amdgcn.ll
// GCN-RELEASE-COUNT-4: fence syncscope("agent") release

// A fence at system scope waits for the bus, so the only ones are those before the host's flag.
// On amdgcn each is a release and then an acquire.
// DEFINE: %{one-fence} = FileCheck %s --check-prefix=SYSTEM \
// DEFINE:   --implicit-check-not='{{fence (acq|rel|seq)|\.sys}}'
// RUN: %{one-fence} < %t.nvptx.ll
// RUN: sed '/fence release/d; s/fence acquire/fence acq_rel/' %t.amdgcn.ll | %{one-fence}
// SYSTEM: fence acq_rel
// SYSTEM-NOT: {{^[0-9a-z_.]+:}}
// SYSTEM: store atomic i32 %
// SYSTEM: define {{.*}}_long(
// SYSTEM: fence acq_rel
// SYSTEM-NOT: {{^[0-9a-z_.]+:}}
// SYSTEM: store atomic i32 %

double dot(const double *x, const double *y, int count) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += x[i] * y[i];
  return sum;
}
