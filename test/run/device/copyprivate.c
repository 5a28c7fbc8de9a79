// RUN: %compile && %t
// The values of the thread that runs a `single` reach every thread of its team, and no other team.
#include "offload.h"

enum { TEAMS = 3, LENGTH = 300 };

#define BROADCAST_TWICE()                                                                          \
  for (int round = 0; round < 2; round++) {                                                        \
    int number = -1, team = omp_get_team_num();                                                    \
    uint64_t cells[LENGTH];                                                                        \
    OMP(single copyprivate(number, cells)) {                                                       \
      number = 10 * team + round;                                                                  \
      for (int i = 0; i < LENGTH; i++)                                                             \
        cells[i] = scramble(number + i);                                                           \
    }                                                                                              \
    int i = (omp_get_thread_num() * 7 + LENGTH - 1) % LENGTH;                                      \
    DEVICE_EXPECT(number == 10 * team + round && cells[i] == scramble(number + i));                \
  }

static void broadcast_in_function(void) { BROADCAST_TWICE(); }

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++)
    for (int threads = 1; threads < 100; threads += 35) {
      IN_PARALLEL(mode, TEAMS, threads, , BROADCAST_TWICE());
      IN_PARALLEL(mode, TEAMS, threads, , broadcast_in_function());
    }
  return verdict();
}
