// RUN: %compile %if gpu && O0 %{ -DLAUNCHABLE_THREADS=480 %}
// RUN: %t 2 %if full %{ 1 3 33 %}
// A league's reduction is right for every team size. The arguments are the numbers of teams.
#include "Inputs/team_sizes.h"

static Result reduce(Mode mode, int teams, int size) {
  uint64_t sum = 0;
  int count = 0;
  if (mode == SPMD) {
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(size)               \
    num_threads(size) dist_schedule(static, size) schedule(static, 1) reduction(+ : sum, count)
    for (int i = 0; i < teams * size; i++)
      sum += contribution(), count++;
  } else {
#pragma omp target teams num_teams(teams) thread_limit(size) reduction(+ : sum, count)
    {
      stay_generic();
#pragma omp parallel num_threads(size) reduction(+ : sum, count)
      sum += contribution(), count++;
    }
  }
  return (Result){sum, count};
}

int main(int argc, char **argv) {
  EXPECT(argc > 1);
  for (int i = 1; i < argc; i++)
    check_every_team_size(strtol(argv[i], NULL, 10));
  return verdict();
}
