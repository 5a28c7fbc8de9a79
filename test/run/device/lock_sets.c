// The lanes of a warp each take a lock of their own, from sets that overlap those of other warps.
// An AMD wave holds what it has got until it has all, so it must take them in some order.
// RUN: %compile && %t
#include "offload.h"

enum { WARPS = 3, LOCKS = WARP_SIZE + WARP_SIZE / 2, ROUNDS = 20, TEAMS = 2 };

int main(void) {
  omp_lock_t locks[LOCKS];
  int counts[LOCKS] = {0}, expected[LOCKS] = {0};
#define LOCK_OF(thread, round)                                                                     \
  (((thread) % WARP_SIZE + (thread) / WARP_SIZE * ((round) + 1) * 13) % LOCKS)
#pragma omp target data map(alloc : locks) map(counts)
  {
#pragma omp target
    for (int i = 0; i < LOCKS; i++)
      omp_init_lock(&locks[i]);
#pragma omp target teams num_teams(TEAMS) thread_limit(WARPS *WARP_SIZE)
#pragma omp parallel num_threads(WARPS *WARP_SIZE)
    for (int round = 0; round < ROUNDS; round++) {
      int own = LOCK_OF(omp_get_thread_num(), round);
      omp_set_lock(&locks[own]);
      counts[own]++;
      // On the simulator, other warps get their turn meanwhile.
      for (int i = 0; i < 20; i++)
        DEVICE_EXPECT(__atomic_load_n(&counts[own], __ATOMIC_RELAXED) > 0);
      omp_unset_lock(&locks[own]);
    }
  }
  for (int thread = 0; thread < WARPS * WARP_SIZE; thread++)
    for (int round = 0; round < ROUNDS; round++)
      expected[LOCK_OF(thread, round)] += TEAMS;
  for (int i = 0; i < LOCKS; i++)
    EXPECT_EQ(counts[i], expected[i]);
  return verdict();
}
