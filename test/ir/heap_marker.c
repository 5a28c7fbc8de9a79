// The host sets a heap aside for an image with this symbol, so it is there only when needed.
// RUN: %nvptx-ir -O2 | FileCheck %s --implicit-check-not=__ferry_heap_in_use
// RUN: %amdgcn-ir -O2 | FileCheck %s --implicit-check-not=__ferry_heap_in_use
// RUN: %nvptx-ir -O2 -DLARGE | FileCheck %s --check-prefixes=CHECK,HEAP
// RUN: %amdgcn-ir -O2 -DLARGE | FileCheck %s --check-prefixes=CHECK,HEAP

// HEAP: {{^}}@__ferry_heap_in_use =
// CHECK: define {{.*}}_sum_l
// CHECK: define {{.*}}_share_l

#ifdef LARGE
enum { LENGTH = 32 * 1024 };
#else
enum { LENGTH = 32 };
#endif

double sum(const double *x, int count) {
  double total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < count; i++)
    total += x[i];
  return total;
}

// The array has a fixed place in team-shared memory, unless it is too large for that.
void share(int *data) {
#pragma omp target teams
  {
    int shared[LENGTH];
#pragma omp parallel for
    for (int i = 0; i < LENGTH; i++)
      shared[i] = data[i];
    data[0] = shared[data[1]];
  }
}
