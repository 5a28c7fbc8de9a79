// A fault names its kernel and the data that this was given, also while other work is under way,
// which a GPU's fault ends too.
// REQUIRES: O2
// RUN: %compile -gline-tables-only
// RUN: not %t alone 2>&1 | %check --check-prefixes=CHECK,ALONE
// RUN: not %t repeated 2>&1 | %check --check-prefixes=CHECK,ALONE
// RUN: not %t threads 2>&1 | %check --check-prefixes=CHECK,THREADS
// RUN: not %t chain 2>&1 | %check --check-prefixes=CHECK,CHAIN
// RUN: %if gpu %{ not %t pair 2>&1 | %check --check-prefixes=CHECK,PAIR %}
// CHECK: checkpoint
#include "errors.h"

enum { N = 4096 };
static int input[N], other[N];

static void fail(int *stray) {
  int scale = 3;
  // ALONE-NEXT: ferry: error: {{.*}}fault_report.c:[[#@LINE+9]]: target: the kernel failed on {{.*}}illegal memory access
  // ALONE-NEXT: ferry: __omp_offloading_{{.*}}_fail_l[[#@LINE+8]] was given:
  // ALONE-NEXT: ferry: {{.*}}pointer 'stray', to 0x40, not mapped
  // ALONE-NEXT: ferry: {{.*}}firstprivate 'scale', 0x3 by value
  // ALONE-NEXT: ferry: map(to) 'input[0:100]', 400 bytes at 0x{{.*}}, on the device at 0x
  // ALONE-NEXT: ferry: to find the statement and the variable, run it with FERRY_CHECK=1{{$}}
  //
  // THREADS: error: {{.*}}fault_report.c:[[#@LINE+2]]: target: the kernel failed on
  // THREADS: 'stray', to 0x40, not mapped
#pragma omp target teams distribute parallel for map(to : input[0 : 100])
  for (int i = 0; i < 100; i++)
    stray[i] = scale * input[i];
}

static void fail_among_copies(int *stray) {
#pragma omp target data map(to : other)
#pragma omp parallel num_threads(4)
  for (int i = 0;; i++) {
#pragma omp target update to(other[omp_get_thread_num()])
    if (omp_get_thread_num() == 2 && i == 100)
      fail(stray);
  }
}

// The failure may reach the thread that launches later regions first.
static void fail_in_chain(uintptr_t stray) {
#pragma omp target data map(to : other)
  {
    for (int i = 0; i < 3000; i++) {
      uintptr_t address = i == 20 ? stray : 0;
      // CHAIN: error: {{.*}}fault_report.c:[[#@LINE+2]]: target: the kernel failed on
      // CHAIN: 'address', 0x40 by value
#pragma omp target teams distribute parallel for nowait depend(inout : other)
      for (int j = 0; j < 8; j++)
        *(address ? (int *)address : &other[j]) = j;
#pragma omp target teams distribute parallel for nowait depend(inout : other)
      for (int j = 0; j < 8; j++)
        other[j]++;
      if (i == 0) {
#pragma omp taskwait
      }
    }
#pragma omp taskwait
  }
}

void *llvm_omp_target_alloc_host(size_t size, int device);

// PAIR: error: {{.*}} the kernel failed on
// PAIR-DAG: this kernel was running too, and may be the one at fault
// PAIR-DAG: 'stray', to 0x40
// PAIR-DAG: 'has_started'
static void fail_beside_a_kernel(int *stray) {
  // Loading a kernel may wait for those that are running.
  fail(omp_target_alloc(sizeof input, 0));
  volatile int *has_started = llvm_omp_target_alloc_host(sizeof *has_started, 0);
  *has_started = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp target is_device_ptr(has_started)
    for (double start = omp_get_wtime(); omp_get_wtime() < start + 60;)
      *has_started = 1;
  } else {
    while (!*has_started)
      ;
    fail(stray);
  }
}

int main(int argc, char **argv) {
  checkpoint_on_device();
  uintptr_t stray = 64;
  // The kernel is then replayed.
  for (int i = 0; IS_CASE("repeated") && i < 40; i++)
    fail(omp_target_alloc(sizeof input, 0));
  if (IS_CASE("alone") || IS_CASE("repeated"))
    fail((int *)stray);
  if (IS_CASE("threads"))
    fail_among_copies((int *)stray);
  if (IS_CASE("chain"))
    fail_in_chain(stray);
  if (IS_CASE("pair"))
    fail_beside_a_kernel((int *)stray);
}
