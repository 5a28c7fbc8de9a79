// RUN: %compile && %t
// schedule(runtime) follows omp_set_schedule; with no schedule set, and under schedule(auto), each
// iteration still runs once.
#include "Inputs/team_loops.h"

enum { CHUNKS, DYNAMIC, GUIDED, BLOCKS, SET_TO_AUTO, NOT_SET, AUTO, KINDS };

// omp_set_schedule takes an int.
static int chunk_of(Loop loop) { return loop.chunk < INT32_MAX ? loop.chunk : INT32_MAX; }

static void share_out(Loop loop, Visit *visits) {
  if (loop.kind == CHUNKS)
    omp_set_schedule(omp_sched_static, chunk_of(loop));
  else if (loop.kind == DYNAMIC)
    omp_set_schedule(omp_sched_dynamic | omp_sched_monotonic, chunk_of(loop));
  else if (loop.kind == GUIDED)
    omp_set_schedule(omp_sched_guided, chunk_of(loop));
  else if (loop.kind == BLOCKS)
    omp_set_schedule(omp_sched_static, 0);
  else if (loop.kind == SET_TO_AUTO)
    omp_set_schedule(omp_sched_auto, 0);

  if (loop.kind == AUTO)
    TEAM_LOOP(schedule(auto));
  else
    TEAM_LOOP(schedule(runtime));
}

static void expect_assignment(Loop loop, const Visit *visits) {
  if (loop.kind == CHUNKS) {
    expect_round_robin(loop, visits, THREAD);
  } else if (loop.kind == DYNAMIC) {
    expect_whole_chunks(loop, visits);
    expect_monotonic(loop, visits);
  } else if (loop.kind == GUIDED) {
    expect_no_block_below_chunk(loop, visits);
  } else if (loop.kind == BLOCKS) {
    expect_one_even_block_each(loop, visits, THREAD);
  }
}

static void expect_workers_inherit_schedule(void) {
  enum { N = 100, THREADS = 6, CHUNK = 5 };
  CASE("set in the sequential part");
  int threads[N] = {0};
#pragma omp target
  {
    omp_set_schedule(omp_sched_static, CHUNK);
#pragma omp parallel for num_threads(THREADS) schedule(runtime)
    for (int i = 0; i < N; i++)
      threads[i] = omp_get_thread_num();
  }
  for (int i = 0; i < N; i++)
    EXPECT_EQ(threads[i], i / CHUNK % THREADS);
}

int main(void) {
  for (int kind = 0; kind < KINDS; kind++)
    sweep_team(kind, kind < BLOCKS);
  expect_workers_inherit_schedule();
  return verdict();
}
