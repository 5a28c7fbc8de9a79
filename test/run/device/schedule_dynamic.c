// RUN: %compile && %t
// Dynamic and guided schedules keep to their chunk sizes, and to the order where it is monotonic.
#include "Inputs/team_loops.h"

enum { DYNAMIC, MONOTONIC_DYNAMIC, GUIDED, MONOTONIC_GUIDED, PLAIN_DYNAMIC, PLAIN_GUIDED, KINDS };

static void share_out(Loop loop, Visit *visits) {
  if (loop.kind == DYNAMIC)
    TEAM_LOOP(schedule(nonmonotonic : dynamic, chunk));
  else if (loop.kind == MONOTONIC_DYNAMIC)
    TEAM_LOOP(schedule(monotonic : dynamic, chunk));
  else if (loop.kind == GUIDED)
    TEAM_LOOP(schedule(guided, chunk));
  else if (loop.kind == MONOTONIC_GUIDED)
    TEAM_LOOP(schedule(monotonic : guided, chunk));
  else if (loop.kind == PLAIN_DYNAMIC)
    TEAM_LOOP(schedule(dynamic));
  else
    TEAM_LOOP(schedule(guided));
}

static void expect_assignment(Loop loop, const Visit *visits) {
  if (loop.kind == DYNAMIC || loop.kind == MONOTONIC_DYNAMIC)
    expect_whole_chunks(loop, visits);
  expect_no_block_below_chunk(loop, visits);
  if (loop.kind == MONOTONIC_DYNAMIC || loop.kind == MONOTONIC_GUIDED)
    expect_monotonic(loop, visits);
}

int main(void) {
  for (int kind = 0; kind < KINDS; kind++)
    sweep_team(kind, kind < PLAIN_DYNAMIC);
  return verdict();
}
