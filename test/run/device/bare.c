// RUN: %compile -fopenmp-extensions && %t
// An ompx_bare kernel gets the grid that it names, its dynamic shared memory, and warp operations.
#include "offload.h"

#include <ompx.h>

enum { TEAMS = 2 * 3 * 2, THREADS = 16 * 4 * 2 };

int main(void) {
  static int mirrored[TEAMS][THREADS];
  static double shuffled[TEAMS][THREADS];
#pragma omp target teams ompx_bare num_teams(2, 3, 2) thread_limit(16, 4, 2)                       \
    ompx_dyn_cgroup_mem(THREADS * sizeof(int))
  {
    int team = (ompx_block_id_z() * ompx_grid_dim_y() + ompx_block_id_y()) * ompx_grid_dim_x() +
               ompx_block_id_x();
    int thread =
        (ompx_thread_id_z() * ompx_block_dim_y() + ompx_thread_id_y()) * ompx_block_dim_x() +
        ompx_thread_id_x();
    int *shared = llvm_omp_target_dynamic_shared_alloc();
    shared[thread] = 1000 * team + thread;
    ompx_sync_block_acq_rel();
    mirrored[team][thread] = shared[THREADS - 1 - thread];
    shuffled[team][thread] =
        ompx_shfl_down_sync_d(-1, thread + 0.5, 1, 8) + (uint8_t)ompx_ballot_sync(-1, thread % 2);
  }
  for (int team = 0; team < TEAMS; team++)
    for (int thread = 0; thread < THREADS; thread++) {
      EXPECT_EQ(mirrored[team][thread], 1000 * team + THREADS - 1 - thread);
      EXPECT_EQ(shuffled[team][thread], thread + (thread % 8 < 7) + 0.5 + 0xaa);
    }
  return verdict();
}
