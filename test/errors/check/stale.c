// The checker warns of old copies and lost results, and notes what is left at exit. These fail the
// run only on request.
// REQUIRES: sim
// RUN: %compile -g && %t 2>&1 | %findings
// RUN: env FERRY_CHECK=strict not %t 2>&1 | %findings
#include "errors.h"

enum { N = 100 };
static int a[N], sum;

#pragma omp begin declare target
double step = 1;
#pragma omp end declare target

// CHECK: warning: stale.c:[[#@LINE+6]]: read of an old copy of 'step'
// CHECK-NEXT: reads it, which the host has changed since the last copy
// CHECK-NEXT: it is a declare target variable of 8 bytes
static void changed_before_the_first_region(void) {
  step = 2;
#pragma omp target map(from : sum)
  sum = (int)step;
  EXPECT_EQ(sum, 1);
}

// CHECK: warning: stale.c:[[#@LINE+10]]: read of an old copy of 'a'
// CHECK-NEXT: reads 4 bytes at offset 28
// CHECK-NEXT: from map(to) on the data construct at stale.c:[[#@LINE+3]]
// CHECK-NEXT: fix: add `target update to(...)`
static void changed_while_mapped(void) {
#pragma omp target data map(to : a)
  for (int round = 0; round < 2; round++) {
    a[7] = 5;
#pragma omp target map(from : sum)
    // The second round has the update before it.
    sum = a[6] + a[7];
#pragma omp target update to(a[7])
  }
}

// CHECK: warning: stale.c:[[#@LINE+6]]: read of an old copy of 'sum'
static void reset_on_the_host_alone(void) {
#pragma omp target data map(sum)
  for (int round = 0; round < 2; round++) {
    sum -= round;
#pragma omp target map(sum)
    sum += 3;
  }
}

// CHECK: warning: stale.c:[[#@LINE+3]]: results in 'a' are dropped
// CHECK-NEXT: the device wrote 4 bytes of it at stale.c:[[#@LINE+3]], which nothing has read
static void dropped(void) {
#pragma omp target map(to : a)
  a[1] = 42;
}

// CHECK: warning: stale.c:[[#@LINE+6]]: results in 'a' are overwritten
static void overwritten(void) {
#pragma omp target data map(to : a)
  {
#pragma omp target
    a[1] = 42;
#pragma omp target update to(a)
  }
}

// CHECK: warning: stale.c:[[#@LINE+3]]: 'a' is copied back with values that nothing wrote
// CHECK-NEXT: 396 bytes of it, the first at offset 4, overwrite what the host had
static void partly_written(void) {
#pragma omp target map(from : a)
  a[0] = 1;
}

// CHECK-DAG: warning: stale.c:[[#@LINE+5]]: results in 'a' are still on the device at exit
// CHECK-DAG: note: stale.c:[[#@LINE+4]]: 'a' is still mapped at exit
// CHECK-DAG: note: {{.*}}device memory is still allocated at exit
// CHECK-DAG: it is 64 bytes from omp_target_alloc
static void left(void) {
#pragma omp target enter data map(to : a)
#pragma omp target
  a[2] = 42;
  for (int i = 0; i < 3; i++)
    EXPECT(omp_target_alloc(64, 0));
}

// CHECK: the checker found 0 errors and 7 warnings
// CHECK-NEXT: 3 times: {{.*}}device memory is still allocated at exit
int main(void) {
  changed_before_the_first_region();
  changed_while_mapped();
  reset_on_the_host_alone();
  dropped();
  overwritten();
  partly_written();
  left();
  return verdict();
}
