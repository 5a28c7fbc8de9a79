// OpenMPOpt writes a generic kernel's state machine at link time. If the entry points that it calls
// are gone by then, the workers' copies of the parallel regions vanish without an error.
// RUN: %nvptx-ir -DWARP_SIZE=32 -O2 > %t.nvptx.ll
// RUN: %amdgcn-ir -DWARP_SIZE=64 -O2 > %t.amdgcn.ll
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{declare .*@__kmpc_}}'
// RUN: %{check} -D#VALUE=1111 < %t.nvptx.ll
// RUN: %{check} -D#VALUE=2222 < %t.nvptx.ll
// RUN: %{check} -D#VALUE=1111 < %t.amdgcn.ll
// RUN: %{check} -D#VALUE=2222 < %t.amdgcn.ll

// The kernel is generic, and does not use the runtime's own state machine.
// CHECK: _kernel_environment = {{.*}} { i8 0, i8 [[#]], i8 1,

// Workers pick a region by its ID. The second copy is for a main thread that has no workers.
// CHECK: define {{.*}}_two_regions_l
// CHECK: icmp {{eq|ne}} ptr {{.*}}_wrapper.ID
// CHECK-COUNT-2: i32 [[#VALUE]]{{,|$}}
#include "offload.h"

void two_regions(int *data) {
#pragma omp target teams
  {
    stay_generic();
#pragma omp parallel
    data[omp_get_thread_num()] = 1111;
#pragma omp parallel
    data[omp_get_thread_num() + 1024] = 2222;
  }
}
