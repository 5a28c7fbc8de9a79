// What would hang a GPU is an error on the simulator, which says where the threads wait.
// REQUIRES: sim
// RUN: %compile
// RUN: %if nvptx %{ not %t barriers 2>&1 | %check --check-prefixes=CHECK,BARRIERS %}
// RUN: %if nvptx %{ not %t warp 2>&1 | %check --check-prefixes=CHECK,WARP %}
// RUN: env FERRY_SIM_DEADLOCK_SECONDS=1 not %t spin 2>&1 | %check --check-prefixes=CHECK,SPIN
// RUN: env FERRY_SIM_DEADLOCK_SECONDS=1 not %t partial 2>&1 | %check --check-prefixes=CHECK,PART
#include "errors.h"

#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#define hardware_barrier() __gpu_sync_threads()
#define whole_warp_operation() __gpu_sync_lane(UINT64_MAX)
#else
#define hardware_barrier() abort()
#define whole_warp_operation() abort()
#endif

int main(int argc, char **argv) {
  int flag = 0;
  checkpoint_on_device();
  // CHECK: checkpoint

  // For an AMD wave, see divergent_barrier.c.
  if (IS_CASE("barriers")) {
    // BARRIERS-NEXT: ferry: error: line [[#@LINE+3]], in main: target: the kernel failed on
    // BARRIERS-SAME: deadlock: the threads of team 0 wait for each other
    // BARRIERS-SAME: (0 polling memory, 8 at a barrier, 0 at a warp operation)
#pragma omp target parallel num_threads(8) map(flag)
    {
      if (omp_get_thread_num() == 0) {
        increment(&flag);
        hardware_barrier();
        increment(&flag);
      }
      hardware_barrier();
      increment(&flag);
    }
  }
  // An AMD wave's operations take whichever lanes are active, and wait for no others.
  if (IS_CASE("warp")) {
    // WARP-NEXT: ferry: error: line [[#@LINE+3]], in main: target: the kernel failed on
    // WARP-SAME: deadlock: the threads of team 0 wait for each other
    // WARP-SAME: (0 polling memory, 1 at a barrier, 31 at a warp operation)
#pragma omp target parallel num_threads(WARP_SIZE) map(flag)
    {
      if (omp_get_thread_num() != 0)
        whole_warp_operation();
      increment(&flag);
#pragma omp barrier
      increment(&flag);
    }
  }
  if (IS_CASE("spin")) {
    // SPIN-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on
    // SPIN-SAME: deadlock: every running team waits for memory that nothing changes
#pragma omp target teams num_teams(3) thread_limit(4) map(flag)
#pragma omp parallel
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED))
      ;
  }
  if (IS_CASE("partial")) {
    // PART-NEXT: ferry: error: line [[#@LINE+2]], in main: target: the kernel failed on
    // PART-SAME: deadlock:
#pragma omp target teams num_teams(1)
    {
      stay_generic();
#pragma omp parallel num_threads(WARP_SIZE + 5)
      if (omp_get_thread_num() < WARP_SIZE) {
#pragma omp barrier
      }
    }
  }
}
