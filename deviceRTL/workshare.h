// How a loop's iterations are divided.
#ifndef FERRY_WORKSHARE_H
#define FERRY_WORKSHARE_H

#include "state.h"

enum { DEFAULT_CHUNK = 0 };

// Applies `define(suffix, type, unsigned type, signed type)` to each of Clang's index types.
#define FOR_EACH_INDEX_TYPE(define)                                                                \
  define(4, int32_t, uint32_t, int32_t) define(4u, uint32_t, uint32_t, int32_t)                    \
      define(8, int64_t, uint64_t, int64_t) define(8u, uint64_t, uint64_t, int64_t)

// Clang normalises every loop to a step of 1. Counting iterations from its lower bound makes the
// four index types one. A piece is empty if it starts at the loop's count.
struct piece {
  uint64_t first;
  uint64_t size;
};

// One contiguous piece each, with sizes that differ by at most one.
INLINE struct piece block_piece(uint64_t count, struct rank rank) {
  __builtin_assume(rank.size > 0);
  uint64_t size = count / rank.size;
  uint64_t larger = count % rank.size;
  return (struct piece){rank.id * size + min(larger, rank.id), size + (rank.id < larger)};
}

// The chunk with this index, cut off at the end of the loop.
INLINE struct piece chunk_piece(uint64_t count, uint64_t chunk, uint64_t index) {
  uint64_t first;
  if (__builtin_mul_overflow(index, chunk, &first) || first > count)
    first = count;
  return (struct piece){first, min(chunk, count - first)};
}

#endif
