// A function in another file must see the state that the kernel set up, not a copy of its own.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{^@__ferry_(nesting|device)}}'
// RUN: %nvptx-ir -O0 %S/Inputs/level.c | %{check} --check-prefixes=CHECK,NVPTX
// RUN: %nvptx-ir -O2 %S/Inputs/level.c | %{check} --check-prefixes=CHECK,NVPTX
// RUN: %amdgcn-ir -O0 %S/Inputs/level.c | %{check} --check-prefixes=CHECK,AMDGCN
// RUN: %amdgcn-ir -O2 %S/Inputs/level.c | %{check} --check-prefixes=CHECK,AMDGCN

// On amdgcn the linker merges team-shared variables into one struct, and their names are lost.
// NVPTX-DAG: {{^}}@__ferry_own_nesting = {{.*}}addrspace(3)
// AMDGCN: .lds.t = type {{.*}}[1024 x %struct.nesting]
// AMDGCN-NOT: x %struct.nesting{{.*}} }
// CHECK-DAG: {{^}}@__ferry_device =
// CHECK: define {{.*}} @level_in_other_file(

int level_in_other_file(void);

void levels(int *data) {
#pragma omp target
  {
    data[0] = level_in_other_file();
#pragma omp parallel num_threads(2)
#pragma omp masked
    data[1] = level_in_other_file();
  }
}
