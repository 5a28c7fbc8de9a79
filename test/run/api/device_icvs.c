// The most specific form of a variable decides for each device. With none, the host's ICV does.
// REQUIRES: O2
// RUN: %compile
// RUN: %t 2 3
// RUN: env OMP_NUM_TEAMS=4 OMP_NUM_TEAMS_ALL=5 OMP_TEAMS_THREAD_LIMIT=6 %t 5 6
// RUN: env OMP_NUM_TEAMS_ALL=5 OMP_NUM_TEAMS_DEV=7 OMP_TEAMS_THREAD_LIMIT_ALL=8 %t 7 8
// RUN: env FERRY_SIM_DEVICES=2 OMP_NUM_TEAMS_DEV=7 OMP_NUM_TEAMS_DEV_0=9 \
// RUN:   OMP_TEAMS_THREAD_LIMIT_DEV_1=10 %t 9 3 %if sim || double %{ 7 10 %}
// RUN: env OMP_NUM_TEAMS_DEV_0=many not %t 1 1 2>&1 | FileCheck %s
// CHECK: ferry: error: OMP_NUM_TEAMS_DEV_0=many: expected a whole number

// The host has the _ALL form unless the plain one is set.
// RUN: env OMP_NUM_TEAMS_ALL=2 OMP_NUM_TEAMS_DEV=7 OMP_TEAMS_THREAD_LIMIT_ALL=1 %t \
// RUN:   | FileCheck %s --check-prefix=HOST -DICVS='2 1'
// RUN: env OMP_NUM_TEAMS=1 OMP_NUM_TEAMS_ALL=2 OMP_TEAMS_THREAD_LIMIT_DEV=1 %t \
// RUN:   | FileCheck %s --check-prefix=HOST -DICVS='1 0'
// HOST: host [[ICVS]]{{$}}
#include "offload.h"

// The arguments are each device's teams and threads.
int main(int argc, char **argv) {
  printf("host %d %d\n", omp_get_max_teams(), omp_get_teams_thread_limit());
  omp_set_num_teams(2);
  omp_set_teams_thread_limit(3);
  for (int device = 0; device < argc / 2; device++) {
    CASE("device %d", device);
    int teams = 0, threads = 0;
#pragma omp target teams device(device) map(teams, threads)
#pragma omp parallel
    if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
      teams = omp_get_num_teams();
      threads = omp_get_num_threads();
    }
    EXPECT_EQ(teams, strtol(argv[1 + 2 * device], NULL, 10));
    EXPECT_EQ(threads, strtol(argv[2 + 2 * device], NULL, 10));
  }
  return verdict();
}
