// RUN: %compile && env OMP_NUM_TEAMS=5 OMP_TEAMS_THREAD_LIMIT=24 %t
// OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT stand in for the clauses that a construct lacks.
#include "Inputs/geometry.h"

int main(void) {
  int teams = 9, limit = 50;
  CHECK_GEOMETRY(, , 5, 24);
  CHECK_GEOMETRY(num_teams(teams), , 9, 24);
  CHECK_GEOMETRY(thread_limit(limit), , 5, 50);
  return verdict();
}
