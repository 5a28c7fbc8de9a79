// Flang's loops, whose body is a function of the iteration's number.
//
// Flang 22 drops `schedule` and `dist_schedule`, and passes 0 for every chunk. Neighbouring threads
// then get neighbouring iterations, which suits a GPU's memory.
#include "sync.h"
#include "workshare.h"

#define DEFINE_ENTRIES(suffix, T, U, S)                                                            \
  INLINE void run_##suffix(void (*body)(T, void *), void *captures, U count, uint64_t first,       \
                           uint64_t stride) {                                                      \
    for (uint64_t i = first; i < count; i += stride)                                               \
      body((T)i, captures);                                                                        \
  }                                                                                                \
                                                                                                   \
  ENTRY void __kmpc_distribute_static_loop_##suffix(ident_t *loc, void (*body)(T, void *),         \
                                                    void *captures, T count, T team_chunk,         \
                                                    int8_t runs_once) {                            \
    run_##suffix(body, captures, count, gpu_team(), gpu_teams());                                  \
  }                                                                                                \
                                                                                                   \
  ENTRY void __kmpc_distribute_for_static_loop_##suffix(                                           \
      ident_t *loc, void (*body)(T, void *), void *captures, T count, T threads, T team_chunk,     \
      T thread_chunk, int8_t runs_once) {                                                          \
    run_##suffix(body, captures, count,                                                            \
                 (uint64_t)gpu_team() * threads + thread_rank(GTID_UNKNOWN).id,                    \
                 (uint64_t)gpu_teams() * threads);                                                 \
  }                                                                                                \
                                                                                                   \
  /* Flang emits no barrier after the loop, with `nowait` or without. */                           \
  ENTRY void __kmpc_for_static_loop_##suffix(ident_t *loc, void (*body)(T, void *),                \
                                             void *captures, T count, T threads, T thread_chunk,   \
                                             int8_t runs_once) {                                   \
    run_##suffix(body, captures, count, thread_rank(GTID_UNKNOWN).id, threads);                    \
    region_barrier(threads);                                                                       \
  }
FOR_EACH_INDEX_TYPE(DEFINE_ENTRIES)
