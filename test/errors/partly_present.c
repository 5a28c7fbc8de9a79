// To an update or an exit, a section that is mapped only in part is not present. It warns once.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile -g && %t 2>&1 | %check
#include "errors.h"

#include <omp.h>

int main(void) {
  int row[8] = {[3] = 1};
#pragma omp target enter data map(to : row[2 : 4])
  checkpoint_on_device();
  // CHECK: checkpoint

  row[3] = 2;
  // CHECK-NEXT: ferry: warning: {{.*}}partly_present.c:[[#@LINE+3]]: target update:
  // CHECK-SAME: 'row[0:4]' {{.*}} overlaps in part with 'row[2:4]', {{.*}} is ignored
  // CHECK-NOT: ferry:
#pragma omp target update to(row[0 : 4])
#pragma omp target update from(row[3 : 5])
#pragma omp target exit data map(always, from : row[0 : 8])
  EXPECT_EQ(row[3], 2);
  EXPECT(omp_target_is_present(&row[3], omp_get_default_device()));

#pragma omp target exit data map(from : row[2 : 4])
  EXPECT_EQ(row[3], 1);
  return verdict();
}
