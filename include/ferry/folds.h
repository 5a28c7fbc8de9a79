// The arithmetic of ferry/warp.h, which the host and the device share. Not a public interface.
#ifndef FERRY_FOLDS_H
#define FERRY_FOLDS_H

#include <ferry/warp.h>
#include <stdbool.h>

#define FOLD static inline __attribute__((always_inline))

struct fold {
  enum ferry_type type;
  enum ferry_reduction how;
};

// X(its enum, the type, an unsigned one of its width, its least and greatest value)
#define FOLDED_INTEGERS(X)                                                                         \
  X(FERRY_INT32, int32_t, uint32_t, INT32_MIN, INT32_MAX)                                          \
  X(FERRY_UINT32, uint32_t, uint32_t, 0, UINT32_MAX)                                               \
  X(FERRY_INT64, int64_t, uint64_t, INT64_MIN, INT64_MAX)                                          \
  X(FERRY_UINT64, uint64_t, uint64_t, 0, UINT64_MAX)
#define FOLDED_FLOATS(X)                                                                           \
  X(FERRY_FLOAT, float, uint32_t, -__builtin_inff(), __builtin_inff())                             \
  X(FERRY_DOUBLE, double, uint64_t, -__builtin_inf(), __builtin_inf())

FOLD bool fold_is_known(struct fold fold) { return (unsigned)fold.how <= FERRY_REDUCE_MAX; }

FOLD uint64_t fold_of_none(struct fold fold) {
#define CASE(name, T, U, least, greatest)                                                          \
  case name:                                                                                       \
    return __builtin_bit_cast(U, (T)(fold.how == FERRY_REDUCE_SUM   ? 0                            \
                                     : fold.how == FERRY_REDUCE_MIN ? (greatest)                   \
                                                                    : (least)));
  switch (fold.type) {
    FOLDED_INTEGERS(CASE)
    FOLDED_FLOATS(CASE)
  default:
    return 0;
  }
#undef CASE
}

// Sums of integers wrap.
FOLD uint64_t fold_two(struct fold fold, uint64_t first, uint64_t second) {
#define CASE(name, T, U, sum, smaller, larger)                                                     \
  case name: {                                                                                     \
    T a = __builtin_bit_cast(T, (U)first), b = __builtin_bit_cast(T, (U)second);                   \
    return __builtin_bit_cast(U, (T)(fold.how == FERRY_REDUCE_SUM   ? (T)(sum)                     \
                                     : fold.how == FERRY_REDUCE_MIN ? smaller(a, b)                \
                                                                    : larger(a, b)));              \
  }
#define INTEGER(name, T, U, ...)                                                                   \
  CASE(name, T, U, (U)a + (U)b, __builtin_elementwise_min, __builtin_elementwise_max)
#define FLOAT(name, T, U, ...)                                                                     \
  CASE(name, T, U, a + b, __builtin_elementwise_minimum, __builtin_elementwise_maximum)
  switch (fold.type) {
    FOLDED_INTEGERS(INTEGER)
    FOLDED_FLOATS(FLOAT)
  default:
    return 0;
  }
#undef FLOAT
#undef INTEGER
#undef CASE
}

// What one thread knows of its group: the results over all, up to itself, and below itself.
struct folds {
  uint64_t total, through, before;
};

FOLD struct folds folds_alone(struct fold fold, uint64_t bits) {
  return (struct folds){bits, bits, fold_of_none(fold)};
}

// The group joins the one next to it, whose total is `other`.
FOLD struct folds folds_join(struct fold fold, struct folds own, uint64_t other, bool is_below) {
  return (struct folds){fold_two(fold, own.total, other),
                        is_below ? fold_two(fold, other, own.through) : own.through,
                        is_below ? fold_two(fold, other, own.before) : own.before};
}

// A thread's place in its team, given its place in its warp and that warp's among the others.
FOLD struct folds folds_nested(struct fold fold, struct folds own, struct folds warp,
                               bool is_first) {
  if (!is_first)
    own = folds_join(fold, own, warp.before, true);
  own.total = warp.total;
  return own;
}

// Which of two NaNs a fold hands on may depend on their order, which differs between threads.
FOLD uint64_t fold_with_plain_nan(struct fold fold, uint64_t bits) {
#define CASE(name, T, U, ...)                                                                      \
  case name:                                                                                       \
    return __builtin_isnan(__builtin_bit_cast(T, (U)bits)) ? (U) - 1 >> 1 : (U)bits;
  switch (fold.type) {
    FOLDED_FLOATS(CASE)
  default:
    return bits;
  }
#undef CASE
}

FOLD uint64_t folds_pick(struct fold fold, struct folds folds, enum ferry_exchange_kind kind) {
  return kind == FERRY_WARP_TOTAL || kind == FERRY_TEAM_TOTAL
             ? fold_with_plain_nan(fold, folds.total)
         : kind == FERRY_WARP_THROUGH || kind == FERRY_TEAM_THROUGH ? folds.through
                                                                    : folds.before;
}

#endif
