// The plugin gives short kernels a variant for long loops, and only those that it understands.
// RUN: %nvptx-ir -O2 > %t.ll
// RUN: FileCheck %s --implicit-check-not='{{define .*_long\(}}' < %t.ll
// RUN: %amdgcn-ir -O2 -g > %t.ll
// RUN: FileCheck %s --implicit-check-not='{{define .*_long\(}}' < %t.ll
#include <omp.h>

// CHECK-LABEL: define {{.*}}_scale_l{{[0-9]+}}_long(
// CHECK-SAME: i64 noundef %1, ptr noalias noundef %2, ptr noalias noundef readonly %3
// CHECK-COUNT-5: store float
void scale(float *out, const float *in, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    out[i] = 3 * in[i];
}

// The result's parameter may be its value, so it promises nothing.
// CHECK-LABEL: define {{.*}}_sum_l{{[0-9]+}}_long(
// CHECK-SAME: i64 noundef %1, ptr %2, ptr noalias noundef readonly %3
// CHECK-COUNT-9: load float, ptr addrspace(1)
float sum(const float *in, unsigned long count) {
  float total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (unsigned long i = 0; i < count; i++)
    total += in[i];
  return total;
}

// CHECK-LABEL: define {{.*}}_transpose_l{{[0-9]+}}_long(
// CHECK: udiv i32
void transpose(float *out, const float *in, long rows, long columns) {
#pragma omp target teams distribute parallel for collapse(2)
  for (long y = 0; y < rows; y++)
    for (long x = 0; x < columns; x++)
      out[x * rows + y] = in[y * columns + x];
}

// A team of one warp has nothing to pass between warps.
// CHECK-LABEL: define {{.*}}_row_sums_l{{[0-9]+}}_long(
// CHECK-NOT: volatile
// CHECK: {{^[}]}}
void row_sums(float *out, const float *in, int rows, int columns) {
#pragma omp target teams distribute
  for (int y = 0; y < rows; y++) {
    float total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int x = 0; x < columns; x++)
      total += in[y * columns + x];
    out[y] = total;
  }
}

// Four iterations' loads come before their stores.
// CHECK-LABEL: define {{.*}}_through_memory_l{{[0-9]+}}_long(
// CHECK-COUNT-4: load float
// CHECK-COUNT-4: store float
void through_memory(float **out, const float *in, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    out[0][i] = in[i];
}

// CHECK-LABEL: define {{.*}}_bytes_l{{[0-9]+}}_long(
// CHECK-COUNT-17: store i8
void bytes(char *out, const char *in, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    out[i] = (char)(in[i] + 1);
}

// The program knows which iterations share a team.
void in_chunks(float **out, const float *in, int count) {
#pragma omp target teams distribute parallel for dist_schedule(static, 1024)
  for (int i = 0; i < count; i++)
    out[0][i] = in[i];
}

void histogram(int *bins, const int *in, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) {
#pragma omp atomic
    bins[in[i]]++;
  }
}

void asks_for_threads(int *out, int rows, int columns) {
#pragma omp target teams distribute
  for (int y = 0; y < rows; y++) {
#pragma omp parallel for
    for (int x = 0; x < columns; x++)
      out[y * columns + x] = omp_get_num_threads();
  }
}
