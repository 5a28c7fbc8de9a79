// Every event has its line under LIBOMPTARGET_INFO, in the order that core/event.h gives.
// REQUIRES: O2, nvptx || gpu
// The checker maps items otherwise.
// UNSUPPORTED: checked, sanitizer
// RUN: %compile -g
// RUN: env LIBOMPTARGET_INFO=0x7a %t 2>&1 | FileCheck %s
// RUN: env LIBOMPTARGET_INFO=1 %t 2>&1 | FileCheck %s --check-prefix=ITEMS \
// RUN:   --implicit-check-not='reference count' --implicit-check-not=launching
// RUN: env LIBOMPTARGET_INFO=4 %t 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: %t 2>&1 | FileCheck %s --check-prefix=CALL --implicit-check-not='ferry: device'
#include "offload.h"

void __tgt_set_info_flag(uint32_t bits);

enum { N = 4096 };
static int large[N], small[4], absent[4];

int table[3] = {1, 2, 3};
#pragma omp declare target to(table)
// CHECK: mapped 'table', 12 bytes at {{.*}} for good

static void constructs(void) {
  // CHECK: info.c:[[#@LINE+5]]: target enter data: mapped 'large', 16 KiB at [[HOST:0x[0-9a-f]+]],
  // CHECK-SAME: to [[DEVICE:0x[0-9a-f]+]]; reference count 1
  // CHECK-NEXT: copying 'large' to the device, 16 KiB from [[HOST]] to [[DEVICE]]
  // TABLE: info.c:[[#@LINE+2]]: target enter data: the mappings after it:
  // TABLE: 'large', 16 KiB at
#pragma omp target enter data map(to : large)

  // CHECK-NEXT: info.c:[[#@LINE+10]]: target: found 'large', 16 KiB {{.*}} reference count 2
  // CHECK-NEXT: mapped 'small', 16 bytes
  // CHECK-NEXT: copying 'small' to the device, 16 bytes
  // CHECK-NEXT: launching {{.*}}constructs{{.*}} with 1 teams
  // CHECK-NEXT: copying 'small' to the host, 16 bytes
  // CHECK-NEXT: kept 'large', 16 KiB {{.*}} reference count 1
  // CHECK-NEXT: unmapped 'small', 16 bytes {{.*}} reference count 0
  // ITEMS: info.c:[[#@LINE+3]]: target: implicit map(tofrom) 'large', 16 KiB at {{.*}} device at
  // ITEMS-NEXT: target: map(tofrom) 'small', 16 bytes at
  //
#pragma omp target map(small)
  large[0] = small[0] + table[0];

  // A region whose data is present, and whose reduction's variable travels by value.
  // CHECK-NEXT: info.c:[[#@LINE+6]]: target: found 'large', 16 KiB {{.*}} reference count 2
  // CHECK-NEXT: copying 'sum' to the device, 4 bytes
  // CHECK-NEXT: with 3 teams of 32 threads in SPMD mode
  // CHECK-NEXT: copying 'sum' to the host, 4 bytes
  // CHECK-NEXT: kept 'large', 16 KiB {{.*}} reference count 1
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(3) thread_limit(32)
  for (int i = 0; i < N; i++)
    sum += large[i];
  EXPECT_EQ(sum, 1);

  // CHECK-NEXT: target update: found 'large[0:8:2]'
  // CHECK-NEXT: copying 'large[0:8:2]' to the host, 32 bytes from [[DEVICE]] to [[HOST]]
#pragma omp target update from(large[0 : 8 : 2])
  // CHECK-NEXT: target update: 'absent' at {{.*}} is not mapped
#pragma omp target update to(absent)
  // CHECK-NEXT: target exit data: copying 'large' to the host, 16 KiB from [[DEVICE]] to [[HOST]]
  // CHECK-NEXT: unmapped 'large', 16 KiB at [[HOST]], from [[DEVICE]]; reference count 0
#pragma omp target exit data map(from : large)
}

static void attachment(void) {
  struct {
    int *pointer, other;
  } holder = {small, 0};
  // CHECK: copying an attached pointer to the device, 8 bytes
#pragma omp target data map(to : holder, holder.pointer[0 : 4])
  {
  }
}

static void routines(void) {
  // CHECK: omp_target_alloc: allocated 16 bytes at [[BLOCK:0x[0-9a-f]+]]
  // CHECK-NEXT: omp_target_memset: filled 16 bytes at [[BLOCK]]
  // CHECK-NEXT: omp_target_memcpy: copying memory to the host, 8 bytes from [[BLOCK]]
  // CHECK-NEXT: omp_target_associate_ptr: mapped 16 bytes at {{.*}} to [[BLOCK]]
  // CHECK-NEXT: omp_target_disassociate_ptr: unmapped 16 bytes at {{.*}} from [[BLOCK]]
  // CHECK-NEXT: omp_target_free: freeing [[BLOCK]]
  void *block = omp_target_alloc(sizeof small, 0);
  omp_target_memset(block, 0, sizeof small, 0);
  omp_target_memcpy(small, block, 8, 0, 0, omp_get_initial_device(), 0);
  omp_target_associate_ptr(small, block, sizeof small, 0, 0);
  omp_target_disassociate_ptr(small, 0);
  omp_target_free(block, 0);
}

int main(void) {
  constructs();
  attachment();
  routines();

  // CALL: ferry: device 0: {{.*}}info.c:[[#@LINE+2]]: target update: copying 'table' to the device
  __tgt_set_info_flag(0x20);
#pragma omp target update to(table)
  __tgt_set_info_flag(0);
  return verdict();
}
