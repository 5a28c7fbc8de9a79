// Static schedules, for the threads of a region and for the teams of a league. The compiled loop
// runs the first piece that it is given, and then steps both bounds by the stride.
#include "workshare.h"

struct plan {
  struct piece piece;
  uint64_t stride;
  bool has_last_iteration;
};

INLINE struct plan plan_blocks(uint64_t count, struct rank rank) {
  struct piece piece = block_piece(count, rank);
  return (struct plan){piece, count - piece.first, piece.size && piece.first + piece.size == count};
}

INLINE struct plan plan_chunks(uint64_t count, uint64_t chunk, struct rank rank) {
  struct piece piece = chunk_piece(count, chunk, rank.id);
  uint64_t stride = rank.size;
  // Step no further than the end of the loop, since the index type may not hold more. A chunk of
  // one keeps the same stride in all lanes, which the inner loop of a combined construct runs on.
  if (chunk != 1)
    stride = chunk_piece(count - piece.first, chunk, rank.size).first;
  return (struct plan){piece, stride, count && (count - 1) / chunk % rank.size == rank.id};
}

INLINE struct plan plan_loop(int32_t schedule, uint64_t count, int64_t chunk, struct rank rank) {
  switch (schedule & ~CLANG_MONOTONICITY_BITS) {
  case CLANG_STATIC:
  case CLANG_DISTRIBUTE:
    return plan_blocks(count, rank);
  case CLANG_STATIC_CHUNKED:
  case CLANG_STATIC_CHUNKED_SIMD:
  case CLANG_DISTRIBUTE_CHUNKED:
    return plan_chunks(count, max(chunk, 1), rank);
  default:
    fault(FERRY_FAULT_UNKNOWN_SCHEDULE);
  }
}

#define DEFINE_STATIC_INIT(name, rank, T, U, S)                                                    \
  ENTRY void name(ident_t *loc, int32_t gtid, int32_t schedule, int32_t *is_last, T *lower,        \
                  T *upper, S *stride, S step, S chunk) {                                          \
    U origin = *lower;                                                                             \
    struct plan plan = plan_loop(schedule, (U)(*upper - origin + 1), chunk, rank);                 \
    *lower = (T)(origin + (U)plan.piece.first);                                                    \
    *upper = (T)(origin + (U)(plan.piece.first + plan.piece.size) - 1);                            \
    *stride = (S)plan.stride;                                                                      \
    *is_last = plan.has_last_iteration;                                                            \
  }

#define DEFINE_ENTRIES(suffix, T, U, S)                                                            \
  DEFINE_STATIC_INIT(__kmpc_for_static_init_##suffix, thread_rank(gtid), T, U, S)                  \
  DEFINE_STATIC_INIT(__kmpc_distribute_static_init_##suffix, team_rank(), T, U, S)
FOR_EACH_INDEX_TYPE(DEFINE_ENTRIES)

ENTRY void __kmpc_for_static_fini(ident_t *loc, int32_t gtid) {}
ENTRY void __kmpc_distribute_static_fini(ident_t *loc, int32_t gtid) {}
