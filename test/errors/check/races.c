// The checker reports data races between threads, between teams, and between a copy and a region.
// REQUIRES: sim
// RUN: %compile -g && not %t 2>&1 | %findings
#include "Inputs/hold.h"
#include "errors.h"

enum { N = 100 };
static int a[N + 1], b[N], sum;

// CHECK: error: races.c:[[#@LINE+8]]: data race on 'sum'
// CHECK-NEXT: thread 1 of team 0 {{reads|writes}} it
// CHECK-NEXT: thread 0 of team 0 wrote it at races.c:[[#@LINE+6]]
// CHECK-NEXT: it is 4 bytes, from map(tofrom) on the target region at races.c:[[#@LINE+3]]
// CHECK-NEXT: fix: {{.*}}reduction
static void no_reduction(void) {
#pragma omp target parallel for map(sum)
  for (int i = 0; i < N; i++)
    sum += i + 1;
}

// CHECK: error: races.c:[[#@LINE+9]]: data race on {{'t'|a variable of the team}}
// CHECK: fix: make it private
static void no_private(void) {
#pragma omp target teams num_teams(1) map(b)
  {
    int t;
    stay_generic();
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
      t = i + 1;
      b[i] = t;
    }
    b[0] = t;
  }
}

// CHECK: error: races.c:[[#@LINE+7]]: data race on 'a'
// CHECK-NEXT: of team [[#TEAM:]] {{reads|writes}} 4 bytes at offset 4
// CHECK-NEXT: of team [[#1-TEAM]] {{read|wrote}} them
// CHECK: fix: {{.*}} teams cannot wait for each other
static void between_teams(void) {
#pragma omp target teams distribute num_teams(2) map(a)
  for (int i = 0; i < 2; i++)
    a[i] = a[i + 1] + 1;
}

// CHECK: error: races.c:[[#@LINE+10]]: data race on 'a'
// CHECK: fix: {{.*}} put a barrier between them
static void no_barrier(void) {
#pragma omp target parallel map(a, b)
  {
#pragma omp for nowait
    for (int i = 0; i < N; i++)
      a[i + 1] = i + 7;
#pragma omp for
    for (int i = 0; i < N; i++)
      b[i] = a[i];
  }
}

// CHECK: error: races.c:{{[0-9]+}}: data race on 'sum'
static void different_locks(void) {
#pragma omp target parallel num_threads(2 * WARP_SIZE) map(sum)
  {
#pragma omp critical(first)
    sum++;
#pragma omp critical(second)
    sum += 2;
  }
}

// CHECK: error: races.c:{{[0-9]+}}: data race on 'sum'
// CHECK: fix: make all accesses to it atomic
static void half_atomic(void) {
#pragma omp target parallel for map(sum, b)
  for (int i = 0; i < N; i++) {
    b[i] = sum;
#pragma omp atomic
    sum++;
  }
}

// CHECK: error: races.c:{{[0-9]+}}: data race on 'counts'
static void bytes_of_one_word(void) {
  char counts[4] = {0};
#pragma omp target parallel for map(counts)
  for (int i = 0; i < N; i++)
    counts[i % 4]++;
}

// The loop would fit one team.
// CHECK: warning: races.c:[[#@LINE+5]]: only a lock or `critical` guards 'sum' between teams
static void lock_between_teams(void) {
#pragma omp target teams distribute parallel for map(sum)
  for (int i = 0; i < 10; i++)
#pragma omp critical
    sum++;
}

// CHECK: warning: races.c:{{[0-9]+}}: data race on 'flag', which leaves its value as it is
static void same_value(int flag) {
#pragma omp target parallel for map(flag)
  for (int i = 0; i < N; i++)
    flag = 1;
}

// CHECK: error: races.c:[[#@LINE+16]]: data race on 'b', between a copy and a region
// CHECK-NEXT: it is copied to the host while the region at races.c:[[#@LINE+7]] is running
// CHECK-NEXT: has written it at races.c:[[#@LINE+8]]
static void copy_overtakes_region(void) {
#pragma omp target data map(b)
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
#pragma omp target
    {
      b[0] = -1;
      hold_region();
    }
#pragma omp section
    {
      await_held_region();
#pragma omp target update from(b)
      let_region_end();
    }
  }
}

static void await(int *counter, int least, int step) {
  __atomic_fetch_add(counter, step, __ATOMIC_RELAXED);
  while (__atomic_load_n(counter, __ATOMIC_RELAXED) < least)
    omp_get_wtime();
}

// Relaxed atomics make the regions overlap, and order nothing.
// CHECK: error: races.c:[[#@LINE+11]]: data race on 'sum'
// CHECK: a region that runs at the same time wrote it
// CHECK: fix: order the regions with `depend`
static void two_regions(void) {
  static int turn;
#pragma omp target data map(sum, turn)
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; i++) {
#pragma omp target map(sum, turn)
    {
      await(&turn, 2 + i, 1);
      sum = -1 - i;
      await(&turn, 4, 1);
    }
  }
}

// CHECK: the checker found 9 errors and 2 warnings
int main(void) {
  no_reduction();
  no_private();
  between_teams();
  no_barrier();
  different_locks();
  half_atomic();
  bytes_of_one_word();
  lock_between_teams();
  same_value(0);
  copy_overtakes_region();
  two_regions();
  return verdict();
}
