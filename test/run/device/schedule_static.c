// RUN: %compile && %t
// Static schedules give each thread the iterations that the specification says, in order.
#include "Inputs/team_loops.h"

enum { BLOCKS, CHUNKS, MONOTONIC_CHUNKS, CONSTANT_ONE, DEFAULT, KINDS };

static void share_out(Loop loop, Visit *visits) {
  if (loop.kind == BLOCKS)
    TEAM_LOOP(schedule(static));
  else if (loop.kind == CHUNKS)
    TEAM_LOOP(schedule(static, chunk));
  else if (loop.kind == MONOTONIC_CHUNKS)
    TEAM_LOOP(schedule(monotonic : static, chunk));
  else if (loop.kind == CONSTANT_ONE)
    TEAM_LOOP(schedule(static, 1));
  else
    TEAM_LOOP();
}

static void expect_assignment(Loop loop, const Visit *visits) {
  if (loop.kind == DEFAULT)
    return;
  expect_monotonic(loop, visits);
  if (loop.kind == BLOCKS)
    expect_one_even_block_each(loop, visits, THREAD);
  else
    expect_round_robin(loop, visits, THREAD);
}

int main(void) {
  for (int kind = 0; kind < KINDS; kind++)
    sweep_team(kind, kind == CHUNKS || kind == MONOTONIC_CHUNKS);
  return verdict();
}
