// FERRY_PROFILE's table, its list of waste, and the trace.
// REQUIRES: O2
// UNSUPPORTED: checked, sanitizer
// RUN: %compile -gline-tables-only
// RUN: env FERRY_PROFILE=%t.json %t 2>%t.log
// RUN: FileCheck %s --check-prefix=TABLE <%t.log
// RUN: FileCheck %s --check-prefix=WASTE <%t.log
// RUN: FileCheck %s --check-prefix=INNOCENT <%t.log
// RUN: python3 %S/Inputs/read_trace.py %t.json | FileCheck %s --check-prefix=TRACE \
// RUN:   --implicit-check-not='"clock"'
//
// TABLE: ferry: profile of profile.c.tmp (process {{[0-9]+}}) on {{.+}}; open {{.*}}.json in Perfetto
// TABLE-NEXT: calls time kernel to device to host GB/s teams threads regs mode where
// INNOCENT-NOT: {{'stepping' was|'state' was copied to the host|had 1024 teams|had 2048 teams|memory was}}
#include "offload.h"

enum { N = 1 << 16, STEPS = 20 };
static float input[N], state[N], stepping[N];

static void copies(void) {
  for (int step = 0; step < STEPS; step++) {
    // No sample has this element, so only reading all shows that it changes.
    stepping[11]++;
    // TABLE-DAG: 20 {{.+s .+s}} 15 MiB 5 MiB {{[0-9.]+}} 1024 32 {{[-0-9]+}} SPMD {{.*}}profile.c:[[#@LINE+6]]: target
    // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+5]]: target: 'input' was copied to the device 20 times (5 MiB, {{.+}}s), and was unchanged in 11 of the 11 copies compared. Keep it
    // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+4]]: target: 'state' was copied to the device 20 times
    // TRACE-DAG: 20 construct '{{.*}}profile.c:[[#@LINE+3]]: target'
    // TRACE-DAG: 20 kernel '{{.*}}profile.c:[[#@LINE+2]]: target' {"teams": 1024, "threads": 32, {{.*}}"mode": "SPMD"}
    // TRACE-DAG: 20 copy "'state' to the host" {"bytes": 262144, "where": "{{.*}}profile.c:[[#@LINE+1]]: target"}
#pragma omp target teams distribute parallel for map(to : input, stepping) map(state)              \
    num_teams(1024) thread_limit(32)
    for (int i = 0; i < N; i++)
      state[i] += input[i] + stepping[i] + 1;
  }

#pragma omp target data map(to : input)
  for (int step = 0; step < STEPS; step++) {
    // TABLE-DAG: 20 {{.+s}} - - 20 KiB {{[0-9.]+}} - - - - {{.*}}profile.c:[[#@LINE+2]]: target update
    // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+1]]: target update: 'input[0:256:2]' was copied to the host 20 times {{.*}} only when it has changed.
#pragma omp target update from(input[0 : 256 : 2])
  }

  // TABLE-DAG: 1 {{.+s}} - 256 KiB - {{.+}} profile.c.tmp+0x{{[0-9a-f]+}}: omp_target_memcpy
  void *block = omp_target_alloc(sizeof input, 0);
  omp_target_memcpy(block, input, sizeof input, 0, 0, 0, omp_get_initial_device());
  omp_target_free(block, 0);
}

// So that a kernel is a large part of all kernels' time, and takes a millisecond or more.
static void linger(double seconds) {
  for (double start = omp_get_wtime(); omp_get_wtime() < start + seconds;)
    ;
}

static void kernels(double seconds) {
  // TABLE-DAG: 1 {{.+}} 2048 {{32|64}} {{[-0-9]+}} generic {{.*}}profile.c:[[#@LINE+2]]: target
  // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+1]]: target: the kernel ran in generic mode ({{[0-9.]+ m?s}})
#pragma omp target teams num_teams(2048) thread_limit(32 + WARP_SIZE)
  {
    stay_generic();
#pragma omp parallel
    linger(omp_get_team_num() == 700 && omp_get_thread_num() == 3 ? seconds : 0);
  }

  // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+1]]: target: the kernel had 2 teams ({{[0-9.]+ m?s}}), and the device holds {{[0-9]+}} at once. Raise `num_teams`
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < 1000; i++)
    linger(i == 999 ? seconds : 0);

  // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+1]]: target: the kernel had 1 team {{.*}} with `teams distribute`.
#pragma omp target parallel for
  for (int i = 0; i < 10; i++)
    linger(i == 9 ? seconds : 0);

  // WASTE-DAG: waste: {{.*}}profile.c:[[#@LINE+1]]: target: the kernel had 1 team {{.*}} only 10 iterations; `collapse`
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 10; i++)
    linger(i == 9 ? seconds : 0);
}

static void odd_name(void);

int main(void) {
  omp_target_free(omp_target_alloc(1, 0), 0);
  double start = omp_get_wtime();
  copies();
  EXPECT_EQ(state[0], STEPS);
  kernels((omp_get_wtime() - start) / 4 + 0.001);
  odd_name();
  // TABLE-DAG: in all
  // TRACE-DAG: 1 track device 0, stream 0
  // TRACE-DAG: 1 track main thread
  return verdict();
}

static void odd_name(void) {
  // TRACE-DAG: 1 construct 'a"b\\c\t\xe9\ufffd%n.c:7: target update'
#line 7 "a\"b\\c\té\xff%n.c"
#pragma omp target update to(input)
}
