// Packs: the 16 bytes that a thread moves at once.
#ifndef FERRY_PACKS_H
#define FERRY_PACKS_H

#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define FOR_EACH_ELEMENT(i, length) PRAGMA(unroll) for (unsigned i = 0; i < (length); i++)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { PACK_BYTES = 16 };
typedef uint32_t pack __attribute__((vector_size(PACK_BYTES)));

static inline size_t divide_up(size_t value, size_t unit) {
  return value / unit + (value % unit != 0);
}

// The `bytes` that start `skew` bytes into `low`, and go on in `high`. Registers cannot be indexed,
// so they move by each power of two in turn.
INLINE pack cut(pack low, pack high, unsigned bytes, unsigned skew) {
  if (bytes < 4)
    return (pack){(low[0] | high[0] << 8 * bytes) >> 8 * skew};
  if (bytes == 4)
    low[1] = high[0];
  if (bytes == 8)
    low = __builtin_shufflevector(low, high, 0, 1, 4, 5);
#define FROM_WORD(i, a, b) __builtin_shufflevector(a, b, i, i + 1, i + 2, i + 3)
  if (skew & 8)
    low = FROM_WORD(2, low, high), high = FROM_WORD(2, high, high);
  if (skew & 4)
    low = FROM_WORD(1, low, high), high = FROM_WORD(1, high, high);
  pack next = FROM_WORD(1, low, high), x = {0};
#undef FROM_WORD
  FOR_EACH_ELEMENT (i, bytes / 4)
    x[i] = __builtin_elementwise_fshr(next[i], low[i], 8 * skew);
  return x;
}

#endif
