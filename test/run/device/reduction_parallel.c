// RUN: %compile && %t
// A parallel region's reduction is right for every team size.
#include "Inputs/team_sizes.h"

static Result reduce(Mode mode, int teams, int size) {
  uint64_t sum = 0;
  int count = 0;
  if (mode == SPMD) {
#pragma omp target teams num_teams(teams) thread_limit(size) map(sum, count)
#pragma omp parallel num_threads(size) reduction(+ : sum, count)
    sum += contribution(), count++;
  } else {
#pragma omp target teams num_teams(teams) thread_limit(size) map(sum, count)
    {
      stay_generic();
#pragma omp parallel num_threads(size) reduction(+ : sum, count)
      sum += contribution(), count++;
    }
  }
  return (Result){sum, count};
}

int main(void) {
  check_every_team_size(1);
  return verdict();
}
