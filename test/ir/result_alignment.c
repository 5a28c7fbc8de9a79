// A GPU faults on an access that is less aligned than it claims, and a reduction's variable may be
// less aligned than it is large.
// RUN: %nvptx-ir -O2 | FileCheck %s
#include <stdint.h>

struct flags {
  uint8_t bytes[4];
};

static inline void unite(struct flags *all, const struct flags *more) {
  uint32_t a, b;
  __builtin_memcpy(&a, all, sizeof a);
  __builtin_memcpy(&b, more, sizeof b);
  a |= b;
  __builtin_memcpy(all, &a, sizeof a);
}
#pragma omp declare reduction(unite : struct flags : unite(&omp_out, &omp_in))

// CHECK: define {{.*}}_unite_all_l{{[0-9]+}}(
// CHECK-SAME: ptr noundef nonnull align 1 dereferenceable(4) %2
// CHECK: store i32 {{.*}}, align 1
struct flags unite_all(const struct flags *each, int count) {
  struct flags all = {0};
#pragma omp target teams distribute parallel for reduction(unite : all)
  for (int i = 0; i < count; i++)
    unite(&all, &each[i]);
  return all;
}
