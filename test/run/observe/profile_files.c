// What FERRY_PROFILE does with long runs, many threads and processes, and files that fail.
// REQUIRES: O2, nvptx || gpu
// UNSUPPORTED: checked
// RUN: %compile
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// DEFINE: %{read} = python3 %S/Inputs/read_trace.py
#include "errors.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int cells[64];

static void regions(int count) {
  for (int i = 0; i < count; i++) {
    int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(2) thread_limit(2)
    for (int j = 0; j < 4; j++)
      sum += j;
    EXPECT_EQ(sum, 6);
  }
}

// RUN: env FERRY_PROFILE=long.json %t long 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: %{read} long.json | FileCheck %s --check-prefix=LONG-TRACE
// LIMIT: ferry: FERRY_PROFILE: short.json ends here, at FERRY_PROFILE_LIMIT (100 KiB)
// FULL: ferry: FERRY_PROFILE: cannot write full.json: File too large; the trace is incomplete
// LONG: {{^ *}}4000 {{.*}} line {{[0-9]+}}, in regions: target
// LONG-TRACE: 4000 kernel 'line {{[0-9]+}}, in regions: target'
// LONG-TRACE-NOT: clock
//
// RUN: env LIBOMPTARGET_PROFILE=short.json FERRY_PROFILE_LIMIT=100K %t long 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=LIMIT,LONG
// RUN: %{read} short.json
static void long_run(void) {
  regions(1000);
  size_t before = mallinfo2().uordblks;
  regions(3000);
  EXPECT(mallinfo2().uordblks < before + 16384);
}

// Copies use up serial numbers too, so the kernels' times skip places in their ring.
// RUN: env FERRY_PROFILE=mixed.json %t mixed
// RUN: %{read} mixed.json
static void mix_with_copies(void) {
#pragma omp target data map(cells)
  for (int i = 0; i < 400; i++) {
    regions(1);
#pragma omp target update from(cells)
#pragma omp target update from(cells)
  }
}

// RUN: env FERRY_PROFILE=threads.json %t threads
// RUN: %{read} --ahead threads.json | FileCheck %s --check-prefix=THREADS
// THREADS-DAG: 400 kernel 'line {{[0-9]+}}, in regions: target'
// THREADS-DAG: 1200 construct 'line {{[0-9]+}}, in threads: target'
// THREADS-DAG: 1200 kernel 'line {{[0-9]+}}, in threads: target'
// THREADS-DAG: track host thread
static void threads(void) {
#pragma omp parallel num_threads(4)
  regions(100);
#pragma omp target data map(cells)
  {
    for (int i = 0; i < 1200; i++) {
#pragma omp target teams distribute parallel for nowait depend(inout : cells) thread_limit(2)
      for (int j = 0; j < 2; j++)
        cells[j]++;
      if (i == 0) {
#pragma omp taskwait
      }
    }
#pragma omp taskwait
  }
  EXPECT_EQ(cells[1], 1200);
}

// RUN: env FERRY_PROFILE=rank-%%p.json %t child 2>&1 | FileCheck %s --check-prefix=OWN
// RUN: ls | FileCheck %s --check-prefix=FILES
// OWN: (process [[CHILD:[0-9]+]]) {{.*}} open rank-[[CHILD]].json
// OWN: (process [[ELDER:[0-9]+]]) {{.*}} open rank-[[ELDER]].json
// FILES-COUNT-2: rank-{{[0-9]+}}.json
// FILES-NOT: rank
//
// RUN: env FERRY_PROFILE=one.json %t child 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %{read} one.json | FileCheck %s --check-prefix=PARENT
// SHARED: another process is writing one.json, so this one writes no trace; %p in the name
// PARENT: 5 kernel 'line {{[0-9]+}}, in regions: target'
static void children(char *program) {
  regions(5);
  for (int runs_program = 0; runs_program < 2; runs_program++) {
    if (fork() == 0)
      exit(runs_program && execl(program, program, NULL));
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
  }
}

// RUN: env FERRY_PROFILE=full.json %t full 2>&1 | FileCheck %s --check-prefixes=FULL,LONG
// RUN: %{read} full.json | FileCheck %s --check-prefix=SOME
// SOME: {{[0-9]+}} construct 'line {{[0-9]+}}, in regions: target'
//
// RUN: env FERRY_PROFILE=/dev/full %t 2>&1 | FileCheck %s --check-prefix=NO-SPACE
// NO-SPACE: cannot write /dev/full: No space left on device
// NO-SPACE-NOT: cannot write
// NO-SPACE: in all
static void fill_the_disk(void) {
  signal(SIGXFSZ, SIG_IGN);
  EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, 200000}) == 0);
  regions(4000);
}

// RUN: env FERRY_PROFILE=error.json not %t error
// RUN: %{read} error.json | FileCheck %s --check-prefix=SOME
// RUN: env FERRY_PROFILE=killed.json %t killed
// RUN: %{read} --open killed.json | FileCheck %s --check-prefix=SOME
//
// RUN: env FERRY_PROFILE=no/such.json not %t 2>&1 | FileCheck %s --check-prefix=PATH
// PATH: ferry: error: FERRY_PROFILE: cannot create no/such.json: No such file or directory
// RUN: env FERRY_PROFILE=1 not %t 2>&1 | FileCheck %s --check-prefix=SWITCH
// SWITCH: ferry: error: FERRY_PROFILE=1: expected the name of a file
int main(int argc, char **argv) {
  if (IS_CASE("long"))
    long_run();
  if (IS_CASE("mixed"))
    mix_with_copies();
  if (IS_CASE("threads"))
    threads();
  if (IS_CASE("child"))
    children(argv[0]);
  if (IS_CASE("full"))
    fill_the_disk();
  if (IS_CASE("error")) {
    regions(3);
#pragma omp target update to(present : cells)
  }
  if (IS_CASE("killed")) {
    regions(1000);
    _exit(verdict());
  }
  return verdict();
}
