// `ordered` loops whose iterations name the ones that they wait for. The team keeps a bit for each.
#include "memory.h"
#include "sync.h"

// Clang normalises the loops: they start at 0, step by 1, and `count` is their length.
struct dimension {
  int64_t lower, count, step;
};

struct nest {
  uint32_t *finished;
  int32_t depth;
  int64_t counts[];
};

static struct nest *TEAM_SHARED loops;

static struct nest *create_nest(int32_t depth, const struct dimension *dimensions) {
  uint64_t iterations = 1;
  for (int32_t i = 0; i < depth; i++)
    iterations *= max(dimensions[i].count, 0);
  size_t bitmap_bytes = (iterations / 32 + 1) * sizeof(uint32_t);
  struct nest *nest = heap_or_fault(
      __ferry_heap_allocate(sizeof *nest + depth * sizeof(int64_t) + bitmap_bytes, 1));
  nest->finished = __builtin_memset(&nest->counts[depth], 0, bitmap_bytes);
  nest->depth = depth;
  for (int32_t i = 0; i < depth; i++)
    nest->counts[i] = dimensions[i].count;
  return nest;
}

// Negative for an iteration outside the loops.
static int64_t position_of(const int64_t *iteration) {
  int64_t position = 0;
  for (int32_t i = 0; i < loops->depth; i++) {
    if (iteration[i] < 0 || iteration[i] >= loops->counts[i])
      return -1;
    position = position * loops->counts[i] + iteration[i];
  }
  return position;
}

void __kmpc_doacross_init(ident_t *loc, int32_t gtid, int32_t depth,
                          const struct dimension *dimensions) {
  struct rank rank = thread_rank(gtid);
  if (rank.size == 1)
    return;
  if (GPU_IS_LOCKSTEP)
    fault(FERRY_FAULT_LOCKSTEP_ORDER);
  if (rank.id == 0)
    loops = create_nest(depth, dimensions);
  region_barrier(rank.size);
}

void __kmpc_doacross_wait(ident_t *loc, int32_t gtid, const int64_t *iteration) {
  int64_t position = thread_rank(gtid).size == 1 ? -1 : position_of(iteration);
  if (position < 0)
    return;
  while (!(gpu_load(&loops->finished[position / 32], SCOPE_TEAM) >> position % 32 & 1))
    gpu_pause();
  gpu_fence(SCOPE_TEAM);
}

void __kmpc_doacross_post(ident_t *loc, int32_t gtid, const int64_t *iteration) {
  int64_t position = thread_rank(gtid).size == 1 ? -1 : position_of(iteration);
  if (position < 0)
    return;
  gpu_fence(SCOPE_TEAM);
  __scoped_atomic_fetch_or(&loops->finished[position / 32], 1u << position % 32, __ATOMIC_RELAXED,
                           SCOPE_TEAM);
}

void __kmpc_doacross_fini(ident_t *loc, int32_t gtid) {
  struct rank rank = thread_rank(gtid);
  region_barrier(rank.size);
  if (rank.size > 1 && rank.id == 0)
    __ferry_heap_free(loops);
}
