// On an APU with XNACK, a map is counted but needs no storage and no copy.
// RUN: %compile-for gfx942
// DEFINE: %{on} = %double HSA_DOUBLE_TARGET=gfx942:sramecc+:xnack
// RUN: %{on}+ HSA_DOUBLE=apu,trace %t in-place 2>&1 | FileCheck %s
// RUN: %{on}- HSA_DOUBLE=apu %t
// RUN: %{on}+ %t
// RUN: %{on}+ HSA_DOUBLE=apu not %t attach 2>&1 | FileCheck %s --check-prefix=ATTACH
// RUN: %{on}- HSA_DOUBLE=apu %t attach
#include "errors.h"

enum { N = 1 << 20 };

int table[4] = {1, 2, 3, 4}, linked = 5;
#pragma omp declare target to(table) link(linked)

struct vector {
  int *at;
  int count;
};

static void scale(struct vector *vector, int factor) {
#pragma omp target teams distribute parallel for map(vector[0 : 1], vector->at[0 : N], linked)
  for (int i = 0; i < vector->count; i++)
    vector->at[i] = vector->at[i] * factor + table[0] + linked;
}

#pragma omp declare mapper(struct vector vector) map(vector, vector.at[0 : vector.count])

// These give the same whether or not the device has a copy.
static void check_other_ways(void) {
  int cells[2][8] = {{1, 2}, {3, 4}}, sum = 0, host = omp_get_initial_device();
  struct vector rows[] = {{cells[0], 8}, {cells[1], 8}};
#pragma omp target data map(rows)
  {
    cells[1][0] = cells[1][2] = 7;
    int *second = cells[1];
#pragma omp target update to(second[0 : 2 : 2])
#pragma omp target data use_device_ptr(second)
    {
      omp_target_memset(second + 4, 0, sizeof(int), 0);
      EXPECT_EQ(omp_target_memcpy(second, &(int){100}, sizeof(int), 5 * sizeof(int), 0, 0, host),
                0);
    }
#pragma omp target teams distribute parallel for reduction(+ : sum) map(present, alloc : rows)
    for (int i = 0; i < 16; i++)
      sum += rows[i / 8].at[i % 8]++;
  }
  EXPECT(sum == 121 && rows[1].at == cells[1] && cells[0][1] == 3 && cells[1][5] == 101);
}

int main(int argc, char **argv) {
  struct vector vector = {calloc(N, sizeof(int)), N};
  int *data = vector.at;
  table[0] = 10; // not on the device, which keeps its own
  scale(&vector, 0);
  // CHECK: checkpoint
  // CHECK-NOT: copy of {{.*}} {{[0-9][0-9]+}} bytes
  // CHECK: dispatch of
  // CHECK-NOT: copy of {{.*}} {{[0-9][0-9]+}} bytes
  // CHECK: checkpoint
  checkpoint();
#pragma omp target data map(data[0 : N])
  {
    EXPECT(omp_target_is_present(data + 1, 0));
    EXPECT(IS_CASE("attach") || (omp_get_mapped_ptr(data, 0) == data) == IS_CASE("in-place"));
    scale(&vector, 2);
#pragma omp target update from(data[0 : N])
    EXPECT(vector.at == data && data[0] == 18 && data[N - 1] == 18);
  }
  checkpoint();
  EXPECT(!omp_target_is_present(data, 0));
  free(data);
  check_other_ways();

  // ATTACH: ferry: error: {{.*}} has a copy on the device, so a pointer {{.*}} HSA_XNACK=0
  if (IS_CASE("attach")) {
    vector = (struct vector){table, 4};
#pragma omp target map(to : vector)
    DEVICE_EXPECT(vector.at[0] == 1);
  }
  return verdict();
}
