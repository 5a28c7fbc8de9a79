// Schedules whose pieces are handed out one by one: dynamic, guided, and whatever `runtime` and
// `auto` stand for. Clang sends `ordered` loops this way too, whatever their schedule.
#include "icv.h"
#include "sync.h"
#include "workshare.h"

struct range {
  uint64_t origin;
  uint64_t count;
};

// The loop of the active region. Thread 0 writes it between two barriers.
static TEAM_SHARED struct {
  struct range range;
  uint64_t chunk; // 0: one block for each thread
  uint32_t kind;
  uint32_t tickets; // 32 bits, as a wider atomic on team-shared memory is a loop on nvptx
  bool is_ordered;
  uint32_t turn; // the iteration that may run its `ordered` region, modulo 2^32
} loop;

// A region of one thread gets its whole loop at the first request, so the range is kept only until
// then. Unless regions nest, a team has one such thread at a time.
static TEAM_SHARED struct range lone_range;
static TEAM_SHARED struct range __ferry_own_range[GPU_MAX_THREADS];

static TEAM_SHARED bool __ferry_own_first_request[GPU_MAX_THREADS];
static TEAM_SHARED uint32_t
    __ferry_own_iteration[GPU_MAX_THREADS]; // the one that each thread is running

INLINE __gpu_local struct range *serial_range(void) {
  return __ferry_may_nest ? &__ferry_own_range[gpu_thread()] : &lone_range;
}

INLINE void describe_loop(int32_t schedule, struct range range, int64_t chunk) {
  uint32_t kind;
  schedule &= ~CLANG_MONOTONICITY_BITS;
  bool is_ordered = schedule >= CLANG_STATIC_CHUNKED + CLANG_ORDERED_OFFSET;
  switch (is_ordered ? schedule - CLANG_ORDERED_OFFSET : schedule) {
  case CLANG_STATIC:
    chunk = 0;
    __attribute__((fallthrough));
  case CLANG_STATIC_CHUNKED:
    kind = SCHEDULE_STATIC;
    break;
  case CLANG_DYNAMIC:
    kind = SCHEDULE_DYNAMIC;
    break;
  case CLANG_GUIDED:
    kind = SCHEDULE_GUIDED;
    break;
  case CLANG_AUTO:
    kind = SCHEDULE_AUTO;
    break;
  case CLANG_RUNTIME:
    kind = icvs().schedule;
    chunk = (int64_t)icvs().chunk;
    break;
  default:
    fault(FERRY_FAULT_UNKNOWN_SCHEDULE);
  }
  if (kind == SCHEDULE_AUTO) {
    kind = is_ordered ? SCHEDULE_DYNAMIC : DEFAULT_ICVS.schedule;
    chunk = DEFAULT_ICVS.chunk;
  }
  if (GPU_IS_LOCKSTEP && is_ordered && kind == SCHEDULE_STATIC)
    fault(FERRY_FAULT_LOCKSTEP_ORDER);
  // Where tickets would run out, one stands for several chunks in a row, as if one thread had
  // happened to ask for them all.
  if (kind != SCHEDULE_STATIC) {
    chunk = max(chunk, 1);
    chunk *= (int64_t)((range.count >> 31) / chunk + 1);
  }
  loop.range = range;
  loop.chunk = chunk;
  loop.kind = kind;
  loop.tickets = 0;
  loop.is_ordered = is_ordered;
  loop.turn = 0;
}

INLINE void start_loop(int32_t gtid, int32_t schedule, struct range range, int64_t chunk) {
  struct rank rank = thread_rank(gtid);
  __ferry_own_first_request[gpu_thread()] = true;
  if (rank.size == 1) {
    *serial_range() = range;
    return;
  }
  // After `nowait`, others may still be in the previous loop.
  if (region_barrier(rank.size) && rank.id == 0)
    describe_loop(schedule, range, chunk);
  region_barrier(rank.size);
}

// Guided pieces come in rounds of one per thread, each round taking half of what is left, so that
// a ticket alone says which piece it is.
INLINE struct piece ticket_piece(uint64_t ticket, uint32_t threads) {
  uint64_t taken = 0;
  while (loop.kind == SCHEDULE_GUIDED) {
    uint64_t size = (loop.range.count - taken) / (2ull * threads);
    if (size <= loop.chunk)
      break;
    if (ticket < threads)
      return (struct piece){taken + ticket * size, size};
    taken += size * threads;
    ticket -= threads;
  }
  struct piece piece = chunk_piece(loop.range.count - taken, loop.chunk, ticket);
  piece.first += taken;
  return piece;
}

// The next piece of `range`; an empty one ends the loop. `previous` is the start of the last piece.
INLINE struct piece next_piece(struct rank rank, struct range range, uint64_t previous) {
  bool is_first = __ferry_own_first_request[gpu_thread()];
  __ferry_own_first_request[gpu_thread()] = false;
  if (has_left_region())
    return (struct piece){0};
  // Lanes in lockstep cannot wait for each other's turn, so one of each wave does its asking.
  if (GPU_IS_LOCKSTEP && rank.size > 1 && loop.is_ordered && gpu_lane() != 0)
    return (struct piece){0};
  if (rank.size > 1 && loop.kind != SCHEDULE_STATIC)
    return ticket_piece(gpu_fetch_add(&loop.tickets, 1, SCOPE_TEAM), rank.size);
  if (rank.size > 1 && loop.chunk)
    return chunk_piece(range.count, loop.chunk,
                       is_first ? rank.id : previous / loop.chunk + rank.size);
  return is_first ? block_piece(range.count, rank) : (struct piece){0};
}

ENTRY void __kmpc_ordered(ident_t *loc, int32_t gtid) {
  if (thread_rank(gtid).size == 1)
    return;
  while (gpu_load(&loop.turn, SCOPE_TEAM) != __ferry_own_iteration[gpu_thread()])
    ;
  gpu_end_wait();
  gpu_fence(SCOPE_TEAM);
}

ENTRY void __kmpc_end_ordered(ident_t *loc, int32_t gtid) {}

// Ends an iteration of an `ordered` loop, which may have skipped its `ordered` region.
INLINE void pass_turn(int32_t gtid) {
  if (thread_rank(gtid).size == 1)
    return;
  __kmpc_ordered(NULL, gtid);
  gpu_store(&loop.turn, ++__ferry_own_iteration[gpu_thread()], SCOPE_TEAM);
}

#define DEFINE_ENTRIES(suffix, T, U, S)                                                            \
  ENTRY void __kmpc_dispatch_init_##suffix(ident_t *loc, int32_t gtid, int32_t schedule, T lower,  \
                                           T upper, S step, S chunk) {                             \
    start_loop(gtid, schedule, (struct range){(U)lower, (U)((U)upper - lower + 1)}, chunk);        \
  }                                                                                                \
                                                                                                   \
  ENTRY int32_t __kmpc_dispatch_next_##suffix(ident_t *loc, int32_t gtid, int32_t *is_last,        \
                                              T *lower, T *upper, S *stride) {                     \
    struct rank rank = thread_rank(gtid);                                                          \
    struct range range = rank.size == 1 ? *serial_range() : loop.range;                            \
    struct piece piece = next_piece(rank, range, (U)(*lower - range.origin));                      \
    if (!piece.size)                                                                               \
      return 0;                                                                                    \
    *lower = (T)(range.origin + piece.first);                                                      \
    *upper = (T)(range.origin + piece.first + piece.size - 1);                                     \
    if (rank.size > 1)                                                                             \
      __ferry_own_iteration[gpu_thread()] = piece.first;                                           \
    *stride = 1;                                                                                   \
    *is_last = piece.first + piece.size == range.count;                                            \
    return 1;                                                                                      \
  }                                                                                                \
                                                                                                   \
  ENTRY void __kmpc_dispatch_fini_##suffix(ident_t *loc, int32_t gtid) { pass_turn(gtid); }
FOR_EACH_INDEX_TYPE(DEFINE_ENTRIES)

ENTRY void __kmpc_dispatch_deinit(ident_t *loc, int32_t gtid) {}
