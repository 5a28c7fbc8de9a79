// A tool that libomp has started is told of the devices, by callbacks and by a trace.
// REQUIRES: O2, nvptx || gpu
// RUN: %compile %S/Inputs/tool.c -Wno-unused-parameter
// DEFINE: %{check} = FileCheck %s --implicit-check-not=wrong:
// RUN: env TOOL=plain %t | %{check}
// RUN: env TOOL=emi %t | %{check}
// RUN: env TOOL=trace %t | %{check} --check-prefix=TRACE
// RUN: env TOOL=trace FERRY_PROFILE=%t.json %t | %{check} --check-prefix=TRACE
// RUN: env TOOL=trace %t early | %{check} --check-prefix=EARLY
// RUN: env TOOL=emi OMP_TOOL=disabled %t | %{check} --check-prefix=OFF --implicit-check-not=target
#include "errors.h"

void finalize_tool_early(void);

enum { N = 4096 };
static int large[N], small[4];

// CHECK: device 0 initialised: {{.+}}
// CHECK-NEXT: device 0 loaded {{.*}}ompt.c.tmp
static void constructs(void) {
  // CHECK-NEXT: target [[#ID:]]: enter begin on 0
  // CHECK-NEXT: target [[#ID]]: map 16384 bytes, [[HOST:0x[0-9a-f]+]], [[DEVICE:0x[0-9a-f]+]], flags 0x1
  // CHECK-NEXT: target [[#ID]]: alloc 16384 bytes, [[HOST]] on [[#H:]], [[DEVICE]] on 0
  // CHECK-NEXT: target [[#ID]]: to 16384 bytes, [[HOST]] on [[#H]], [[DEVICE]] on 0
  // CHECK-NEXT: target [[#ID]]: enter end on 0
#pragma omp target enter data map(to : large)

  // CHECK-NEXT: target [[#ID:]]: region begin on 0
  // CHECK-NEXT: target [[#ID]]: map 16384 bytes, [[HOST]], [[DEVICE]], flags 0x23
  // CHECK-NEXT: target [[#ID]]: map 16 bytes, {{.*}} flags 0x3
  // CHECK-NEXT: target [[#ID]]: alloc 16 bytes
  // CHECK-NEXT: target [[#ID]]: to 16 bytes
  // CHECK-NEXT: target [[#ID]]: submit 3 teams
  // CHECK-NEXT: target [[#ID]]: from 16 bytes
  // CHECK-NEXT: target [[#ID]]: delete 16 bytes
  // CHECK-NEXT: target [[#ID]]: region end on 0
  //
  // TRACE: {{^}}target [[#ID:]]: region begin
  // TRACE-DAG: {{^}}target [[#ID]]: to 16 bytes, {{.*}} op [[#COPY:]]
  // TRACE-DAG: {{^}}target [[#ID]]: submit 3 teams; op [[#KERNEL:]]
  // TRACE-DAG: record of target [[#ID]]: region begin
  // TRACE-DAG: record of target [[#ID]]: to 16 bytes; op [[#COPY]]
  // TRACE-DAG: record of target [[#ID]]: kernel with 3 of 3 teams; op [[#KERNEL]]
  // TRACE-DAG: record of target [[#ID]]: region end
  // TRACE: flushed
#pragma omp target teams distribute parallel for num_teams(3) map(small)
  for (int i = 0; i < N; i++)
    large[i] = small[0] + i;
  omp_control_tool(omp_control_tool_flush, 0, NULL);
  puts("flushed");
  // CHECK-NEXT: flushed

  // CHECK-NEXT: target [[#ID:]]: update-nowait begin on 0
  // CHECK-NEXT: target [[#ID]]: from 16384 bytes, [[DEVICE]] on 0, [[HOST]] on [[#H]]
  // CHECK-NEXT: target [[#ID]]: update-nowait end on 0
  // TRACE-NOT: record {{.*}} update
  omp_control_tool(omp_control_tool_pause, 0, NULL);
#pragma omp target update from(large) nowait
#pragma omp taskwait
  omp_control_tool(omp_control_tool_start, 0, NULL);
  EXPECT_EQ(large[7], 7);

  // CHECK-NEXT: target [[#ID:]]: exit begin on 0
  // CHECK-NEXT: target [[#ID]]: map 16384 bytes, [[HOST]], [[DEVICE]], flags 0x8
  // CHECK-NEXT: target [[#ID]]: delete 16384 bytes, [[DEVICE]] on 0
  // CHECK-NEXT: target [[#ID]]: exit end on 0
  // TRACE: record of {{.*}} delete 16384 bytes
#pragma omp target exit data map(release : large)
}

static void routines(void) {
  // CHECK-NEXT: target 0: alloc 16 bytes, (nil) on [[#H]], [[BLOCK:0x[0-9a-f]+]] on 0
  // CHECK-NEXT: target 0: to-async 16 bytes, [[SMALL:0x[0-9a-f]+]] on [[#H]], [[BLOCK]] on 0
  // CHECK-NEXT: target 0: associate 16 bytes, [[SMALL]] on [[#H]], [[BLOCK]] on 0
  // CHECK-NEXT: target 0: disassociate 16 bytes, [[SMALL]] on [[#H]], [[BLOCK]] on 0
  // CHECK-NEXT: target 0: delete 0 bytes, [[BLOCK]] on 0
  void *block = omp_target_alloc(sizeof small, 0);
  omp_target_memcpy_async(block, small, sizeof small, 0, 0, 0, omp_get_initial_device(), 0, NULL);
#pragma omp taskwait
  omp_target_associate_ptr(small, block, sizeof small, 0, 0);
  omp_target_disassociate_ptr(small, 0);
  omp_target_free(block, 0);
}

int main(int argc, char **argv) {
  // libomp ignores omp_control_tool until some such call has made it count the processors.
  EXPECT(omp_get_num_procs() > 0);
  constructs();
  routines();
  // Both of its copies move together.
  // CHECK: from 4 bytes
  // CHECK-NEXT: from 4 bytes
  // TRACE: kernel with 1 of 1 teams
  verdict();

  // CHECK: done
  // CHECK-NEXT: device 0 finalised
  // CHECK-NEXT: tool finalised
  // TRACE: device 0 finalised
  // TRACE-NEXT: tool finalised
  // EARLY: tool finalised
  // EARLY: kernel with 1 of 1 teams
  // EARLY: device 0 finalised
  // EARLY-NEXT: done
  // EARLY-NOT: {{.}}
  // OFF: done
  if (IS_CASE("early"))
    finalize_tool_early();
  puts("done");
}
