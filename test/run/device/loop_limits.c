// RUN: %compile -fopenmp-offload-mandatory && %t
// The chunks of a loop with as many iterations as its index type allows tile it exactly. Such a
// loop would run for years, so the test asks the runtime for its chunks as compiled code does.
#include "offload.h"

enum { STATIC = 34, DYNAMIC = 35, GUIDED = 36 };
enum { MAX_CHUNKS = 256 };

typedef struct {
  uint64_t first, last;
  int is_last;
} Chunk;

typedef struct {
  int count;
  Chunk chunks[MAX_CHUNKS];
} Chunks;

static void record(Chunks *out, Chunk chunk) {
  int slot;
#pragma omp atomic capture
  slot = out->count++;
  if (slot < MAX_CHUNKS)
    out->chunks[slot] = chunk;
}

static int by_first(const void *a, const void *b) {
  uint64_t x = ((const Chunk *)a)->first, y = ((const Chunk *)b)->first;
  return (x > y) - (x < y);
}

static void expect_tiling(Chunks *out, uint64_t last) {
  EXPECT(out->count > 0 && out->count <= MAX_CHUNKS);
  qsort(out->chunks, out->count, sizeof(Chunk), by_first);
  uint64_t next = 0;
  for (int c = 0; c < out->count; c++) {
    EXPECT_EQ(out->chunks[c].first, next);
    EXPECT_EQ(out->chunks[c].is_last != 0, c == out->count - 1);
    next = out->chunks[c].last + 1;
  }
  EXPECT_EQ(next, last + 1);
}

int32_t __kmpc_global_thread_num(void *);
void __kmpc_for_static_fini(void *, int32_t);
void __kmpc_dispatch_deinit(void *, int32_t);

#define DEFINE_CHECK(suffix, Index, Signed)                                                        \
  void __kmpc_for_static_init_##suffix(void *, int32_t, int32_t, int32_t *, Index *, Index *,      \
                                       Signed *, Signed, Signed);                                  \
  void __kmpc_dispatch_init_##suffix(void *, int32_t, int32_t, Index, Index, Signed, Signed);      \
  int __kmpc_dispatch_next_##suffix(void *, int32_t, int32_t *, Index *, Index *, Signed *);       \
                                                                                                   \
  static void check_##suffix(int schedule, int threads, Index last) {                              \
    CASE("%s, schedule %d, %d threads", #Index, schedule, threads);                                \
    Chunks out = {0};                                                                              \
    OMP(target parallel num_threads(threads)) {                                                    \
      int32_t is_last = 0, id = __kmpc_global_thread_num(NULL);                                    \
      Index lower = 0, upper = last;                                                               \
      Signed stride = 1;                                                                           \
      if (schedule == STATIC) {                                                                    \
        __kmpc_for_static_init_##suffix(NULL, id, STATIC, &is_last, &lower, &upper, &stride, 1,    \
                                        1);                                                        \
        record(&out, (Chunk){lower, upper < last ? upper : last, is_last});                        \
        __kmpc_for_static_fini(NULL, id);                                                          \
      } else {                                                                                     \
        __kmpc_dispatch_init_##suffix(NULL, id, schedule, 0, last, 1, last / 10 + 3);              \
        while (__kmpc_dispatch_next_##suffix(NULL, id, &is_last, &lower, &upper, &stride))         \
          record(&out, (Chunk){lower, upper, is_last});                                            \
        __kmpc_dispatch_deinit(NULL, id);                                                          \
      }                                                                                            \
    }                                                                                              \
    expect_tiling(&out, last);                                                                     \
  }

DEFINE_CHECK(4, int32_t, int32_t)
DEFINE_CHECK(4u, uint32_t, int32_t)
DEFINE_CHECK(8, int64_t, int64_t)
DEFINE_CHECK(8u, uint64_t, int64_t)

int main(void) {
  for (int schedule = STATIC; schedule <= GUIDED; schedule++)
    for (int k = 0; k < COUNT(TEAM_SIZES); k++) {
      check_4(schedule, TEAM_SIZES[k], INT32_MAX - 1);
      check_4u(schedule, TEAM_SIZES[k], UINT32_MAX - 1);
      check_8(schedule, TEAM_SIZES[k], INT64_MAX - 1);
      check_8u(schedule, TEAM_SIZES[k], UINT64_MAX - 1);
    }
  return verdict();
}
