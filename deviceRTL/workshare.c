// Static schedules, for the threads of a region and for the teams of a league. The compiled loop
// runs the first piece that it is given, and then steps both bounds by the stride.
#include "workshare.h"
#include "cancel.h"

struct plan {
  struct piece piece;
  bool has_last_iteration;
  bool is_single;
  uint64_t stride; // unless it is
};

INLINE struct plan single_piece(uint64_t count, struct piece piece) {
  return (struct plan){piece, piece.size && piece.first + piece.size == count, .is_single = true};
}

// No piece starts beyond the end of the loop, since the index type may not hold more. Chunks of one
// are exempt: they overshoot by little, and their stride is the same in all lanes.
INLINE struct plan plan_chunks(uint64_t count, uint64_t chunk, struct rank rank) {
  bool has_last_iteration = count && (count - 1) / chunk % rank.size == rank.id;
  if (chunk == 1)
    return (struct plan){{rank.id, 1}, has_last_iteration, .stride = rank.size};
  struct piece piece = chunk_piece(count, chunk, rank.id);
  uint64_t stride = chunk_piece(count - piece.first, chunk, rank.size).first;
  return (struct plan){piece, has_last_iteration, .stride = stride};
}

// The default for a combined construct: one piece for each team, in whole rows of one iteration per
// thread. Clang's loop steps a row past its last iteration, and would start over if that wrapped.
INLINE struct plan plan_rows(uint64_t count, uint64_t largest_index, struct rank rank) {
  if (count > largest_index - gpu_threads() + 1)
    fault(FERRY_FAULT_INDEX_WRAPS);
  uint64_t rows = (count - 1) / ((uint64_t)rank.size * gpu_threads()) + 1;
  return single_piece(count, chunk_piece(count, rows * gpu_threads(), rank.id));
}

INLINE struct plan plan_loop(int32_t schedule, uint64_t count, uint64_t largest_index,
                             int64_t chunk, struct rank rank) {
  if (has_left_region())
    return single_piece(count, (struct piece){count, 0});
  switch (schedule & ~CLANG_MONOTONICITY_BITS) {
  case CLANG_STATIC:
  case CLANG_DISTRIBUTE:
    return single_piece(count, block_piece(count, rank));
  case CLANG_STATIC_CHUNKED:
  case CLANG_STATIC_CHUNKED_SIMD:
    return plan_chunks(count, max(chunk, 1), rank);
  case CLANG_DISTRIBUTE_CHUNKED:
    return chunk <= DEFAULT_CHUNK ? plan_rows(count, largest_index, rank)
                                  : plan_chunks(count, chunk, rank);
  default:
    fault(FERRY_FAULT_UNKNOWN_SCHEDULE);
  }
}

// The stride past a single piece is computed in the index type, where the optimiser sees that it
// leads to the loop's end, and drops the compiled loop over pieces.
#define DEFINE_STATIC_INIT(name, rank, T, U, S)                                                    \
  ENTRY void name(ident_t *loc, int32_t gtid, int32_t schedule, int32_t *is_last, T *lower,        \
                  T *upper, S *stride, S step, S chunk) {                                          \
    U end = (U)(*upper) + 1;                                                                       \
    struct plan plan = plan_loop(schedule, (U)(end - *lower), ~(U)0, chunk, rank);                 \
    *lower += (T)plan.piece.first;                                                                 \
    *upper = (T)(*lower + (U)plan.piece.size - 1);                                                 \
    *stride = (S)(plan.is_single ? end - *lower : (U)plan.stride);                                 \
    *is_last = plan.has_last_iteration;                                                            \
  }

#define DEFINE_ENTRIES(suffix, T, U, S)                                                            \
  DEFINE_STATIC_INIT(__kmpc_for_static_init_##suffix, thread_rank(gtid), T, U, S)                  \
  DEFINE_STATIC_INIT(__kmpc_distribute_static_init_##suffix, team_rank(), T, U, S)
FOR_EACH_INDEX_TYPE(DEFINE_ENTRIES)

ENTRY void __kmpc_for_static_fini(ident_t *loc, int32_t gtid) {}
ENTRY void __kmpc_distribute_static_fini(ident_t *loc, int32_t gtid) {}
