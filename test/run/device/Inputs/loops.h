// Sweeps a loop over index types, team sizes, trip counts and chunk sizes. It checks that each
// iteration ran once, and leaves who ran which to the test.
#pragma once

#include "offload.h"

#include <string.h>

enum { MAX_TRIPS = 700 };

typedef enum { INT32, UINT32, INT64, UINT64, INDEX_TYPES } IndexType;

typedef struct {
  // Which of the test's loops to run.
  int kind;
  Mode mode;
  IndexType type;
  int teams, threads, trips;
  int64_t chunk;
} Loop;

typedef struct {
  int runs, team, thread;
  // The number of iterations that the thread had run before, where the loop counts them.
  int order;
} Visit;

static inline void visit(Visit *visit, int order) {
  increment(&visit->runs);
  visit->team = omp_get_team_num();
  visit->thread = omp_get_thread_num();
  visit->order = order;
}

#define TYPED_LOOP(Index, directive, order)                                                        \
  {                                                                                                \
    __attribute__((unused)) Index trips = loop.trips, chunk = loop.chunk;                          \
    OMP(directive)                                                                                 \
    for (Index i = 0; i < trips; i++)                                                              \
      visit(&visits[i], order);                                                                    \
  }

// Runs `loop` under a directive, which may name `chunk`, and records it in `visits`.
#define RUN_LOOP(directive, order)                                                                 \
  do {                                                                                             \
    if (loop.type == INT32)                                                                        \
      TYPED_LOOP(int32_t, directive, order)                                                        \
    else if (loop.type == UINT32)                                                                  \
      TYPED_LOOP(uint32_t, directive, order)                                                       \
    else if (loop.type == INT64)                                                                   \
      TYPED_LOOP(int64_t, directive, order)                                                        \
    else                                                                                           \
      TYPED_LOOP(uint64_t, directive, order)                                                       \
  } while (0)

// The test defines these two.
static void run(Loop loop, Visit *visits);
static void expect_assignment(Loop loop, const Visit *visits);

static inline void run_and_check(Loop loop) {
  CASE("loop %d, %s, index type %d, %d teams of %d, %d trips, chunk %lld", loop.kind,
       mode_name(loop.mode), loop.type, loop.teams, loop.threads, loop.trips,
       (long long)loop.chunk);
  static Visit visits[MAX_TRIPS];
  memset(visits, 0, sizeof visits);
#pragma omp target data map(visits)
  run(loop, visits);
  for (int i = 0; i < MAX_TRIPS; i++) {
    EXPECT_EQ(visits[i].runs, i < loop.trips);
    EXPECT(visits[i].team < loop.teams && visits[i].thread < loop.threads);
  }
  expect_assignment(loop, visits);
}

static inline void sweep(int kind, Mode mode, int teams, bool chunked) {
  const int sizes[] = {1, 4, WARP_SIZE + 1};
  const int trips[] = {0, 1, 3, WARP_SIZE + 1, WARP_SIZE + 2, 256, MAX_TRIPS - 9};
  for (IndexType type = 0; type < INDEX_TYPES; type++) {
    int64_t max = type == INT32 || type == UINT32 ? INT32_MAX : INT64_MAX;
    // Times four, the last but one wraps round to 0.
    const int64_t chunks[] = {1, 7, 128, max / 2 + 1, max};
    for (int s = 0; s < COUNT(sizes); s++)
      for (int t = 0; t < COUNT(trips); t++)
        for (int c = 0; c < (chunked ? COUNT(chunks) : 1); c++)
          run_and_check((Loop){kind, mode, type, teams, sizes[s], trips[t], chunks[c]});
  }
}

typedef enum { TEAM, THREAD } Owner;

static inline int owner_of(Visit visit, Owner owner) {
  return owner == TEAM ? visit.team : visit.thread;
}

static inline int owners(Loop loop, Owner owner) {
  return owner == TEAM ? loop.teams : loop.threads;
}

// The end of the run of iterations that have the same owner as iteration `start`.
static inline int end_of_block(Loop loop, const Visit *visits, Owner owner, int start) {
  int end = start;
  while (end < loop.trips && owner_of(visits[end], owner) == owner_of(visits[start], owner))
    end++;
  return end;
}

static inline void expect_round_robin(Loop loop, const Visit *visits, Owner owner) {
  for (int i = 0; i < loop.trips; i++)
    EXPECT_EQ(owner_of(visits[i], owner), i / loop.chunk % owners(loop, owner));
}

static inline void expect_one_even_block_each(Loop loop, const Visit *visits, Owner owner) {
  bool has_block[1024] = {false};
  int count = owners(loop, owner);
  for (int start = 0, end; start < loop.trips; start = end) {
    end = end_of_block(loop, visits, owner, start);
    EXPECT(end - start <= (loop.trips + count - 1) / count);
    EXPECT(!has_block[owner_of(visits[start], owner)]);
    has_block[owner_of(visits[start], owner)] = true;
  }
}

static inline void expect_whole_chunks(Loop loop, const Visit *visits) {
  for (int i = 0; i < loop.trips; i++)
    EXPECT_EQ(visits[i].thread, visits[i - i % loop.chunk].thread);
}

static inline void expect_no_block_below_chunk(Loop loop, const Visit *visits) {
  for (int start = 0, end; start < loop.trips; start = end) {
    end = end_of_block(loop, visits, THREAD, start);
    EXPECT(end - start >= loop.chunk || end == loop.trips);
  }
}

static inline void expect_monotonic(Loop loop, const Visit *visits) {
  int next[1024] = {0};
  for (int i = 0; i < loop.trips; i++)
    EXPECT_EQ(visits[i].order, next[visits[i].thread]++);
}
