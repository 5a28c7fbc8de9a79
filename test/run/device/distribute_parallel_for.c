// RUN: %compile && %t
// On the combined construct, dist_schedule picks the team and schedule the thread within it.
#include "Inputs/loops.h"

enum { BOTH_CHUNKED, CHUNKS_THEN_DYNAMIC, CHUNKS_THEN_DEFAULT, BOTH_BLOCKS, DEFAULT, KINDS };
enum { INNER_CHUNK = 3 };

#define COMBINED_LOOP(clauses)                                                                     \
  RUN_LOOP(target teams distribute parallel for num_teams(teams) thread_limit(threads)             \
               num_threads(threads) clauses, 0)

static void run(Loop loop, Visit *visits) {
  int teams = loop.teams, threads = loop.threads;
  if (loop.kind == BOTH_CHUNKED)
    COMBINED_LOOP(dist_schedule(static, chunk) schedule(static, INNER_CHUNK));
  else if (loop.kind == CHUNKS_THEN_DYNAMIC)
    COMBINED_LOOP(dist_schedule(static, chunk) schedule(dynamic, INNER_CHUNK));
  else if (loop.kind == CHUNKS_THEN_DEFAULT)
    COMBINED_LOOP(dist_schedule(static, chunk));
  else if (loop.kind == BOTH_BLOCKS)
    COMBINED_LOOP(dist_schedule(static) schedule(static));
  else
    COMBINED_LOOP();
}

static void expect_assignment(Loop loop, const Visit *visits) {
  if (loop.kind == DEFAULT)
    return;
  if (loop.kind == BOTH_BLOCKS)
    expect_one_even_block_each(loop, visits, TEAM);
  else
    expect_round_robin(loop, visits, TEAM);

  for (int start = 0, end; start < loop.trips; start = end) {
    end = end_of_block(loop, visits, TEAM, start);
    Loop inner = {.threads = loop.threads, .trips = end - start, .chunk = INNER_CHUNK};
    if (loop.kind == BOTH_CHUNKED)
      expect_round_robin(inner, visits + start, THREAD);
    else if (loop.kind == CHUNKS_THEN_DYNAMIC)
      expect_whole_chunks(inner, visits + start);
    else if (loop.kind == BOTH_BLOCKS)
      expect_one_even_block_each(inner, visits + start, THREAD);
  }
}

int main(void) {
  for (int kind = 0; kind < KINDS; kind++)
    sweep(kind, SPMD, 4, kind < BOTH_BLOCKS);
  return verdict();
}
