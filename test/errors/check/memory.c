// The checker reports accesses to where the device may not go, and to values that it lacks.
// REQUIRES: sim
// RUN: %compile -g && not %t 2>&1 | %findings
// RUN: not %t download 2>&1 | %findings --check-prefix=DOWNLOAD
#include "errors.h"

enum { N = 100 };
static int sum;

#pragma omp begin declare target
int table[N];
#pragma omp end declare target

// CHECK: error: memory.c:[[#@LINE+7]]: write past the end of 'a[0:n]'
// CHECK-NEXT: thread 0 of team 0 writes 4 bytes, just past the end
// CHECK-NEXT: it is 400 bytes, from map(tofrom) on the target region at memory.c:[[#@LINE+3]]
// CHECK-NEXT: fix: correct the index
static void past_the_end(int *a, int n) {
#pragma omp target parallel map(a[0 : n]) num_threads(1)
  for (volatile int i = 0; i < n + 3; i++)
    a[i] = i;
}

// CHECK: error: memory.c:[[#@LINE+4]]: read before the start of 'a[10:5]'
// CHECK-NEXT: reads 4 bytes, 40 bytes before the start
static void before_the_start(int *a) {
#pragma omp target map(to : a[10 : 5]) map(sum)
  sum = a[0];
}

// CHECK: error: memory.c:[[#@LINE+4]]: read past the end of 'text[0:5]'
// CHECK-NEXT: reads 1 byte, just past the end
static void inside_a_word(char *text) {
#pragma omp target map(to : text[0 : 5]) map(sum)
  sum = text[4] + text[5];
}

// CHECK: error: memory.c:[[#@LINE+4]]: write past the end of 'table'
// CHECK: it is a declare target variable of 400 bytes
static void past_a_variable(int n) {
#pragma omp target
  table[n] = 1;
}

// CHECK: error: memory.c:[[#@LINE+4]]: read of host memory through 'never'
// CHECK-NEXT: reads an address that was never mapped
static void never_mapped(int *never) {
#pragma omp target map(sum)
  sum = never[1];
}

struct list {
  int *values;
};

// CHECK: error: memory.c:[[#@LINE+5]]: read of host memory
// CHECK-NEXT: reads the host's original of 'list.values[0:N]', and not the device's copy
static void not_attached(struct list list, struct list other) {
#pragma omp target data map(to : list.values[0 : N])
#pragma omp target map(to : other) map(sum)
  sum = other.values[1];
}

// CHECK: error: memory.c:[[#@LINE+7]]: read of 'late[0:N]' after it was unmapped
// CHECK: from map(to) on the data construct at memory.c:[[#@LINE+3]]
// CHECK-NEXT: it was unmapped by the data construct at memory.c:[[#@LINE+3]]
static void after_unmapping(int *late) {
#pragma omp target enter data map(to : late[0 : N])
#pragma omp target exit data map(release : late[0 : N])
#pragma omp target map(sum)
  sum = late[1];
}

// CHECK: error: memory.c:[[#@LINE+5]]: omp_target_memcpy goes outside its device memory
// CHECK: error: memory.c:[[#@LINE+7]]: write to 'block' after it was freed
// CHECK: it is 16 bytes from omp_target_alloc at memory.c:[[#@LINE+2]]
static void after_freeing(int *a) {
  int *block = omp_target_alloc(16, 0);
  omp_target_memcpy(block, a, 20, 0, 0, 0, omp_get_initial_device());
  omp_target_free(block, 0);
#pragma omp target is_device_ptr(block)
  block[0] = 1;
}

// CHECK: error: memory.c:[[#@LINE+8]]: read of 'a[0:N]', which has no value on the device
// CHECK-NEXT: reads 4 bytes at offset 200
// CHECK-NEXT: from map(alloc) on the data construct at memory.c:[[#@LINE+2]]
static void half_copied(int *a) {
#pragma omp target data map(alloc : a[0 : N])
  {
#pragma omp target update to(a[0 : N / 2])
#pragma omp target map(to : a[0 : N]) map(sum)
    sum = a[N / 2 - 1] + a[N / 2];
  }
}

// CHECK: error: memory.c:[[#@LINE+4]]: read of 'total', which has no value on the device
// CHECK: from map(from) on the target region
static void reduced_without_a_start(int total) {
  // The reduction reads it.
#pragma omp target teams distribute parallel for map(from : total) reduction(+ : total)
  for (int i = 0; i < N; i++)
    total += i;
}

// CHECK: error: memory.c:[[#@LINE+5]]: 'small[0:2 * N]' is longer than the host's array
// CHECK-NEXT: the section is 800 bytes, and goes 392 bytes beyond the allocation
// CHECK: error: memory.c:[[#@LINE+3]]: 'large[0:n + 1024]' is longer than the host's array
static void long_sections(int *small, int *large, int n) {
  // Neither copy would fault, as long as something lies behind the arrays.
#pragma omp target data map(to : small[0 : 2 * N], large[0 : n + 1024])
  ;
}

// CHECK: the checker found 13 errors and 0 warnings
// CHECK-NEXT: 3 times: {{.*}} write past the end of 'a[0:n]'
int main(int argc, char **argv) {
  enum { LARGE = 16 << 20 };
  int *behind = calloc(LARGE, sizeof(int)), *large = calloc(LARGE, sizeof(int));
  int *a = calloc(N, sizeof(int)), *b = calloc(N, sizeof(int)), *c = calloc(N, sizeof(int));
  if (IS_CASE("download")) {
    // DOWNLOAD: error: memory.c:[[#@LINE+2]]: 'a[0:2 * N]' is longer than the host's array
    // DOWNLOAD: the checker found 1 error
#pragma omp target data map(from : a[0 : 2 * N])
    ;
    abort();
  }
  char text[8] = "abcdefg";
  past_the_end(a, N);
  before_the_start(a);
  inside_a_word(text);
  past_a_variable(N);
  never_mapped(b);
  not_attached((struct list){a}, (struct list){a});
  after_unmapping(c);
  after_freeing(a);
  half_copied(a);
  reduced_without_a_start(0);
  long_sections(a, large, LARGE);
  free(a), free(b), free(c), free(large), free(behind);
  return verdict();
}
