// A lock that the host has initialised, of which libomp sets only half, is free on the device.
// RUN: %compile && %t
#include "offload.h"

#include <string.h>

enum { LOCKS = 3, TEAMS = 5 };

int main(void) {
  omp_lock_t locks[LOCKS];
  omp_nest_lock_t nested;
  memset(locks, 0xff, sizeof locks);
  memset(&nested, 0xff, sizeof nested);
  for (int i = 0; i < LOCKS; i++)
    omp_init_lock(&locks[i]);
  omp_init_nest_lock(&nested);
#pragma omp target teams num_teams(TEAMS) map(to : locks, nested)
  {
    for (int i = 0; i < LOCKS; i++) {
      omp_set_lock(&locks[i]);
      omp_unset_lock(&locks[i]);
    }
    omp_set_nest_lock(&nested);
    DEVICE_EXPECT(omp_test_nest_lock(&nested) == 2);
    omp_unset_nest_lock(&nested);
    omp_unset_nest_lock(&nested);
  }
  return verdict();
}
