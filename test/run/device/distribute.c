// RUN: %compile && %t
// dist_schedule gives each team the iterations that the specification says.
#include "Inputs/loops.h"

enum { CHUNKS, BLOCKS, DEFAULT, KINDS };

static void distribute(Loop loop, Visit *visits) {
  if (loop.kind == CHUNKS)
    RUN_LOOP(distribute dist_schedule(static, chunk), 0);
  else if (loop.kind == BLOCKS)
    RUN_LOOP(distribute dist_schedule(static), 0);
  else
    RUN_LOOP(distribute, 0);
}

static void run(Loop loop, Visit *visits) {
  int teams = loop.teams, threads = loop.threads;
#pragma omp target teams num_teams(teams) thread_limit(threads)
  {
    stay_generic();
    distribute(loop, visits);
  }
}

static void expect_assignment(Loop loop, const Visit *visits) {
  if (loop.kind == CHUNKS)
    expect_round_robin(loop, visits, TEAM);
  else if (loop.kind == BLOCKS)
    expect_one_even_block_each(loop, visits, TEAM);
}

int main(void) {
  const int leagues[] = {1, 4, 7};
  for (int kind = 0; kind < KINDS; kind++)
    for (int l = 0; l < COUNT(leagues); l++)
      sweep(kind, GENERIC, leagues[l], kind == CHUNKS);
  return verdict();
}
