// How a kernel goes through a pair of arrays.
//
// A *pack* is as many elements as make 16 bytes in the wider array, so a warp's accesses to both
// arrays are contiguous. Packs start where the destination reaches a cache line. If the source's
// packs are then askew, each is cut from the two aligned ones around it. The few elements before
// and after the packs are *edges*: each is a pack of its own, in the first team. No access leaves
// the arrays.
//
// A thread loads all its packs before it works on the first, and then takes them in a loop that is
// not unrolled. That leaves one copy of the work for packs and edges alike.
#ifndef FERRY_ELEMENTWISE_WALK_H
#define FERRY_ELEMENTWISE_WALK_H

#include "packs.h"

#include <ferry/elementwise.h>
#include <omp.h>

enum {
  // One for each value of a byte, and more than there can be edges.
  THREADS = 256,
  // Packs in flight for each thread. More hide the memory's latency with fewer threads, and spread
  // a thread's start over more elements, but each takes up to eight registers.
  MOST_ROWS = 4,
};

struct walk {
  char *destination;  // its first pack
  const char *source; // likewise
  uint32_t packs, rows, teams;
  uint32_t head, edges; // `head` of the edges come before the packs
  int device;
};

// What is to be done to each element.
struct job {
  enum ferry_type from, to;
  enum ferry_unary operation;
  bool saturate;
};

typedef void launcher(struct walk, struct job);

// Checks the arrays, and has `launch` do the job, or on the host `apply`.
enum ferry_status ferry_walk_arrays(void *destination, const void *source, size_t count, int device,
                                    struct job job, launcher *launch,
                                    struct ferry_scalar (*apply)(struct ferry_scalar, struct job));

INLINE unsigned pack_length(unsigned from_size, unsigned to_size) {
  return PACK_BYTES / (from_size > to_size ? from_size : to_size);
}

// 0 to 3, for 1 to 8 bytes.
static inline int size_rank(enum ferry_type type) { return __builtin_ctz(ferry_type_size(type)); }

// --- Packs ---

#define VECTOR(type, bytes) __typeof__(type __attribute__((vector_size(bytes))))

#define FOR_EACH_ROW(row) FOR_EACH_ELEMENT (row, MOST_ROWS)

INLINE uint64_t element(pack x, unsigned size, unsigned i) {
  if (size == 8)
    return ((VECTOR(uint64_t, PACK_BYTES))x)[i];
  return x[i * size / 4] >> i * size % 4 * 8 & UINT32_MAX >> (32 - 8 * size);
}

INLINE struct ferry_scalar scalar_at(pack x, enum ferry_type type, unsigned i) {
  return ferry_from_bits(type, element(x, ferry_type_size(type), i));
}

INLINE void set_element(pack *x, unsigned size, unsigned i, uint64_t bits) {
#define SET_AS(type)                                                                               \
  if (size == sizeof(type)) {                                                                      \
    VECTOR(type, PACK_BYTES) elements = (VECTOR(type, PACK_BYTES))(*x);                            \
    elements[i] = bits;                                                                            \
    *x = (pack)elements;                                                                           \
  }
  SET_AS(uint8_t);
  SET_AS(uint16_t);
  SET_AS(uint32_t);
  SET_AS(uint64_t);
#undef SET_AS
}

// One aligned access, to a pack's first bytes.
INLINE pack load(const char *address, unsigned bytes) {
  if (bytes == PACK_BYTES)
    return *(const pack *)address;
  if (bytes == 8)
    return __builtin_shufflevector(*(const VECTOR(uint32_t, 8) *)address, (VECTOR(uint32_t, 8)){0},
                                   0, 1, 2, 3);
  return (pack){bytes == 4   ? *(const uint32_t *)address
                : bytes == 2 ? *(const uint16_t *)address
                             : *(const uint8_t *)address};
}

INLINE void store(char *address, unsigned bytes, pack x) {
  if (bytes == PACK_BYTES)
    *(pack *)address = x;
  else if (bytes == 8)
    *(VECTOR(uint32_t, 8) *)address = __builtin_shufflevector(x, x, 0, 1);
  else if (bytes == 4)
    *(uint32_t *)address = x[0];
  else if (bytes == 2)
    *(uint16_t *)address = x[0];
  else
    *(uint8_t *)address = x[0];
}

// --- A thread's share ---

struct share {
  pack waiting[MOST_ROWS], edge;
  int packs, steps; // that are left; the edge is the last step
  char *destination, *edge_destination;
};

INLINE struct share load_share(struct walk walk, unsigned from_size, unsigned to_size) {
  const unsigned length = pack_length(from_size, to_size), bytes = length * from_size;
  uint32_t team = omp_get_team_num(), thread = omp_get_thread_num();
  uint32_t first = team * walk.rows * THREADS + thread;
  int packs = (int)(walk.packs + THREADS - 1 - first) / THREADS;
  packs = packs < (int)walk.rows ? packs : (int)walk.rows;
  struct share share = {.packs = packs,
                        .steps = packs,
                        .destination = walk.destination + (size_t)first * length * to_size};

  if (team == 0 && thread < walk.edges) {
    int64_t index =
        (int64_t)thread - walk.head + (thread < walk.head ? 0 : (int64_t)walk.packs * length);
    share.edge = load(walk.source + index * from_size, from_size);
    share.edge_destination = walk.destination + index * to_size;
    share.steps++;
  }

  unsigned skew = (uintptr_t)walk.source & (bytes - from_size);
  const char *source = walk.source - skew + (size_t)first * bytes;
  FOR_EACH_ROW (row)
    if ((int)row < packs)
      share.waiting[row] = load(source + (size_t)row * THREADS * bytes, bytes);
  if (skew) {
    pack next[MOST_ROWS] = {0};
    FOR_EACH_ROW (row)
      if ((int)row < packs)
        next[row] = load(source + (size_t)row * THREADS * bytes + bytes, bytes);
    FOR_EACH_ROW (row)
      share.waiting[row] = cut(share.waiting[row], next[row], bytes, skew);
  }
  return share;
}

INLINE pack next_pack(const struct share *share, unsigned from_size) {
  pack x = share->waiting[0];
  FOR_EACH_ELEMENT (i, (from_size + 3) / 4)
    x[i] = share->packs > 0 ? x[i] : share->edge[i];
  return x;
}

INLINE void finish_pack(struct share *share, unsigned from_size, unsigned to_size, pack result) {
  const unsigned bytes = pack_length(from_size, to_size) * to_size;
  if (share->packs > 0)
    store(share->destination, bytes, result);
  else
    store(share->edge_destination, to_size, result);
  share->destination += THREADS * bytes;
  share->packs--;
  share->steps--;
  FOR_EACH_ELEMENT (row, MOST_ROWS - 1)
    share->waiting[row] = share->waiting[row + 1];
}

// Stores `result` for each of the thread's packs, which it knows as `x`.
#define WORK(share, from_size, to_size, x, result)                                                 \
  PRAGMA(nounroll) while ((share).steps > 0) {                                                     \
    pack x = next_pack(&(share), from_size);                                                       \
    finish_pack(&(share), from_size, to_size, result);                                             \
  }

// Defines a launcher whose threads each run the statements, with `walk` and `job`. Only scalars
// reach a kernel as its arguments: a struct would have to be copied to the device first.
#define KERNEL(name, ...)                                                                          \
  static void name(struct walk whole, struct job wanted) {                                         \
    char *destination = whole.destination;                                                         \
    const char *source = whole.source;                                                             \
    uint32_t packs = whole.packs, rows = whole.rows, head = whole.head, edges = whole.edges;       \
    enum ferry_type from = wanted.from, to = wanted.to;                                            \
    enum ferry_unary operation = wanted.operation;                                                 \
    bool saturate = wanted.saturate;                                                               \
    PRAGMA(omp target teams num_teams(whole.teams) thread_limit(THREADS) device(whole.device)      \
               is_device_ptr(destination, source)                                                  \
                   firstprivate(packs, rows, head, edges, from, to, operation, saturate))          \
    PRAGMA(omp parallel num_threads(THREADS)) {                                                    \
      struct walk walk = {destination, source, packs, rows, .head = head, .edges = edges};         \
      struct job job = {from, to, operation, saturate};                                            \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

// --- From a value at run time to a constant ---

// clang-format off
#define TYPES(X, ...)                                                                              \
  X(FERRY_BOOL, __VA_ARGS__) X(FERRY_INT8, __VA_ARGS__) X(FERRY_INT16, __VA_ARGS__)                \
  X(FERRY_INT32, __VA_ARGS__) X(FERRY_INT64, __VA_ARGS__) X(FERRY_UINT8, __VA_ARGS__)              \
  X(FERRY_UINT16, __VA_ARGS__) X(FERRY_UINT32, __VA_ARGS__) X(FERRY_UINT64, __VA_ARGS__)           \
  X(FERRY_HALF, __VA_ARGS__) X(FERRY_BFLOAT16, __VA_ARGS__) X(FERRY_FLOAT, __VA_ARGS__)            \
  X(FERRY_DOUBLE, __VA_ARGS__) X(FERRY_E4M3FN, __VA_ARGS__) X(FERRY_E4M3FNUZ, __VA_ARGS__)         \
  X(FERRY_E5M2, __VA_ARGS__) X(FERRY_E5M2FNUZ, __VA_ARGS__)
// clang-format on

#define CASE(constant, name, is_possible, ...)                                                     \
  case constant: {                                                                                 \
    const __typeof__(constant) name = constant;                                                    \
    if (!(is_possible))                                                                            \
      __builtin_unreachable();                                                                     \
    __VA_ARGS__;                                                                                   \
    break;                                                                                         \
  }

// Runs the statement with `name` as a constant that equals `value`. There is a copy of it for each
// of the list's constants that `is_possible`.
#define WITH_CONSTANT(list, name, value, is_possible, ...)                                         \
  switch (value) {                                                                                 \
    list(CASE, name, is_possible, __VA_ARGS__);                                                    \
  default:                                                                                         \
    __builtin_unreachable();                                                                       \
  }

#endif
