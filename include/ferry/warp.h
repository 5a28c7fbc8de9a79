// Shuffles, votes, reductions and scans among the threads of a `parallel` region, for use inside
// `target` regions. docs/libraries.md has the details.
//
// A warp is the region's threads from a multiple of ferry_warp_size() on, so the last may be
// partial. All threads of the warp, or of the region for ferry_team_*, make the same call. On the
// host, and outside an active region, each thread is a warp by itself.
#ifndef FERRY_WARP_H
#define FERRY_WARP_H

#include <ferry.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

int ferry_warp_size(void);
int ferry_lane(void);

// Bit i is set if lane i passes other than 0.
uint64_t ferry_ballot(int vote);

// These take and return any integer or floating type of 32 or 64 bits.

// Another lane's value, or the caller's own if the warp has no such lane.
#define ferry_shuffle(value, lane) ferry_exchange(value, FERRY_FROM_LANE, lane)
#define ferry_shuffle_up(value, distance) ferry_exchange(value, FERRY_FROM_BELOW, distance)
#define ferry_shuffle_down(value, distance) ferry_exchange(value, FERRY_FROM_ABOVE, distance)
#define ferry_shuffle_xor(value, mask) ferry_exchange(value, FERRY_FROM_XOR, mask)

// `how` is an enum ferry_reduction. Every thread gets the same bits.
#define ferry_warp_reduce(value, how) ferry_exchange(value, FERRY_WARP_TOTAL, how)
#define ferry_team_reduce(value, how) ferry_exchange(value, FERRY_TEAM_TOTAL, how)

// The same over the threads up to the caller, with it or without. Over none, the result is 0 for a
// sum, and else the end of the type's range that loses to every value.
#define ferry_warp_scan(value, how) ferry_exchange(value, FERRY_WARP_THROUGH, how)
#define ferry_team_scan(value, how) ferry_exchange(value, FERRY_TEAM_THROUGH, how)
#define ferry_warp_exclusive_scan(value, how) ferry_exchange(value, FERRY_WARP_BEFORE, how)
#define ferry_team_exclusive_scan(value, how) ferry_exchange(value, FERRY_TEAM_BEFORE, how)

// --- What those stand for ---

enum ferry_exchange_kind {
  FERRY_FROM_LANE,
  FERRY_FROM_BELOW,
  FERRY_FROM_ABOVE,
  FERRY_FROM_XOR,
  FERRY_WARP_TOTAL,
  FERRY_WARP_THROUGH,
  FERRY_WARP_BEFORE,
  FERRY_TEAM_TOTAL,
  FERRY_TEAM_THROUGH,
  FERRY_TEAM_BEFORE
};

uint64_t ferry_exchange_bits(uint64_t bits, enum ferry_type type, enum ferry_exchange_kind kind,
                             int operand);

#ifdef __cplusplus
}
#define FERRY_EXCHANGE_NAME(tag) ferry_exchange
#else
#define FERRY_EXCHANGE_NAME(tag) ferry_exchange_##tag
#define FERRY_EXCHANGE_CASE(tag, T, type) , T : ferry_exchange_##tag
#define ferry_exchange(value, kind, operand)                                                       \
  _Generic(+(value)FERRY_EXCHANGE_TYPES(FERRY_EXCHANGE_CASE))(value, kind, operand)
#endif

#define FERRY_EXCHANGE_TYPES(X)                                                                    \
  X(i, int, FERRY_INT32)                                                                           \
  X(u, unsigned, FERRY_UINT32)                                                                     \
  X(l, long, FERRY_INT64)                                                                          \
  X(ul, unsigned long, FERRY_UINT64)                                                               \
  X(ll, long long, FERRY_INT64)                                                                    \
  X(ull, unsigned long long, FERRY_UINT64)                                                         \
  X(f, float, FERRY_FLOAT)                                                                         \
  X(d, double, FERRY_DOUBLE)

#define FERRY_EXCHANGE_DEFINE(tag, T, type)                                                        \
  static inline __attribute__((always_inline)) T FERRY_EXCHANGE_NAME(tag)(                         \
      T value, enum ferry_exchange_kind kind, int operand) {                                       \
    uint64_t bits = 0;                                                                             \
    __builtin_memcpy(&bits, &value, sizeof value);                                                 \
    bits = ferry_exchange_bits(bits, type, kind, operand);                                         \
    __builtin_memcpy(&value, &bits, sizeof value);                                                 \
    return value;                                                                                  \
  }
FERRY_EXCHANGE_TYPES(FERRY_EXCHANGE_DEFINE)

#endif
