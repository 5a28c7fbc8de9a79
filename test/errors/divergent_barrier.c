// Threads may meet at different calls of ompx_sync_block_divergent. An AMD wave whose lanes do so
// passes two barriers, and falls out of step with any other wave.
// RUN: %compile && %t
// RUN: %if amdgcn && sim %{ not %t lanes 2>&1 | %check %}
// RUN: %if nvptx %{ %t lanes %}
#include "errors.h"

#include <ompx.h>

static void meet(int threads, int first_of_second_branch) {
  int value = 0, count = 0;
#pragma omp target parallel num_threads(threads) thread_limit(threads) map(value, count)
  {
    if (omp_get_thread_num() < first_of_second_branch) {
      increment(&count);
      ompx_sync_block_divergent(ompx_seq_cst);
      increment(&count);
    } else {
      __atomic_store_n(&value, 42, __ATOMIC_RELAXED);
      ompx_sync_block_divergent(ompx_seq_cst);
      __atomic_store_n(&value, 42, __ATOMIC_RELEASE);
    }
    ompx_sync_block_acq_rel();
    DEVICE_EXPECT(value == 42 && count == 2 * first_of_second_branch);
  }
}

int main(int argc, char **argv) {
  meet(2, 1);
  meet(2 * WARP_SIZE, WARP_SIZE);
  checkpoint_on_device();
  // CHECK: checkpoint
  // CHECK-NEXT: ferry: error: {{.*}} lanes of one wave of team 0 are at different barriers
  if (IS_CASE("lanes"))
    meet(2 * WARP_SIZE, 1);
  return verdict();
}
