// A bare kernel sees its grid along all three axes, and each team has dynamic memory of its own,
// apart from the kernel's variables.
// RUN: %compile -fopenmp-extensions && %t
#include "offload.h"

#if defined(__NVPTX__)
#define THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define TEAM(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define TEAMS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
#define BARRIER() __nvvm_bar_sync(0)
#elif defined(__AMDGPU__)
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define TEAM(axis) __builtin_amdgcn_workgroup_id_##axis()
#define TEAMS(axis) (__builtin_amdgcn_grid_size_##axis() / THREADS(axis))
#define BARRIER() (__atomic_thread_fence(__ATOMIC_SEQ_CST), __builtin_amdgcn_s_barrier())
#endif

enum { TEAM_COUNT = 2 * 3 * 4, THREAD_COUNT = 7 * 5 * 3 };

#ifdef THREAD
#pragma omp begin declare target device_type(nohost)
extern __attribute__((address_space(3))) int dynamic[];
static __attribute__((address_space(3), loader_uninitialized)) int fixed[THREAD_COUNT];

// Out of line, where amdgcn finds the memory through a table.
__attribute__((noinline)) static void exchange(int *results) {
  int thread = THREAD(x) + THREADS(x) * (THREAD(y) + THREADS(y) * THREAD(z));
  int team = TEAM(x) + TEAMS(x) * (TEAM(y) + TEAMS(y) * TEAM(z));
  int mirror = THREADS(x) * THREADS(y) * THREADS(z) - 1 - thread;
  dynamic[mirror] = team * THREAD_COUNT;
  fixed[mirror] = mirror + TEAMS(z);
  BARRIER();
  results[team * THREAD_COUNT + thread] += dynamic[thread] + fixed[thread];
}
#pragma omp end declare target
#else
static void exchange(int *results) { *results = -1; }
#endif

int main(void) {
  static int results[TEAM_COUNT * THREAD_COUNT];
#pragma omp target teams ompx_bare num_teams(2, 3, 4) thread_limit(7, 5, 3) map(results)           \
    ompx_dyn_cgroup_mem(THREAD_COUNT * sizeof(int))
  exchange(results);
  for (int i = 0; i < COUNT(results); i++)
    EXPECT_EQ(results[i], i + 4);
  return verdict();
}
