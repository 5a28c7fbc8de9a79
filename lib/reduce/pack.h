// Moving packs of floating numbers, and converting them.
//
// All of this is on whole vectors. A GPU's code is the same as for scalars, but the bitcode is a
// fraction of the size, and so is the time that the simulator takes to start.
#ifndef FERRY_REDUCE_PACK_H
#define FERRY_REDUCE_PACK_H

#include "packs.h"

#include <ferry.h>
#include <stdbool.h>

// No vector crosses a call that is left after inlining.
#pragma clang diagnostic ignored "-Wpsabi"

#if defined(__NVPTX__) || defined(__AMDGPU__)
#define IS_GPU 1
#else
#define IS_GPU 0
#endif

enum { LANES = 8 };

#define VECTOR_OF(count, element) element __attribute__((vector_size((count) * sizeof(element))))
typedef VECTOR_OF(LANES, uint16_t) shorts;
typedef VECTOR_OF(LANES, uint32_t) words;
typedef VECTOR_OF(LANES, _Float16) halves;
typedef VECTOR_OF(LANES, float) floats;
typedef VECTOR_OF(LANES, double) doubles;
typedef VECTOR_OF(2, double) double_pair;

// Offsets in bytes from the start of an array.
struct span {
  ptrdiff_t begin, end;
};

// --- Memory ---

typedef uint16_t __attribute__((may_alias)) piece;
typedef pack __attribute__((may_alias, aligned(IS_GPU ? PACK_BYTES : sizeof(piece)))) stored_pack;

// For a pack that is known to be whole.
#define PACK_AT(array, at) (*(stored_pack *)((array) + (at)))

INLINE bool is_aligned(uintptr_t address) { return address % _Alignof(stored_pack) == 0; }

INLINE bool is_whole(const char *array, ptrdiff_t at, struct span span) {
  return at >= span.begin && at + PACK_BYTES <= span.end && is_aligned((uintptr_t)array + at);
}

// A pack that sticks out of the span, or that a GPU cannot reach with one instruction, moves in
// pieces. What is outside the span is never touched, and reads as 0.
INLINE pack load_pack(const char *array, ptrdiff_t at, struct span span) {
  if (is_whole(array, at, span))
    return PACK_AT(array, at);
  shorts pieces = {0};
#pragma clang loop unroll(disable)
  for (ptrdiff_t i = MIN(at + PACK_BYTES, span.end); i > at;) {
    i -= sizeof(piece);
    pieces = __builtin_shufflevector(pieces, pieces, 0, 0, 1, 2, 3, 4, 5, 6);
    pieces[0] = i >= span.begin ? *(const piece *)(array + i) : 0;
  }
  return (pack)pieces;
}

INLINE void store_pack(char *array, ptrdiff_t at, struct span span, pack value) {
  if (is_whole(array, at, span)) {
    PACK_AT(array, at) = value;
    return;
  }
  shorts pieces = (shorts)value;
#pragma clang loop unroll(disable)
  for (ptrdiff_t i = at; i < MIN(at + PACK_BYTES, span.end); i += sizeof(piece)) {
    if (i >= span.begin)
      *(piece *)(array + i) = pieces[0];
    pieces = __builtin_shufflevector(pieces, pieces, 1, 2, 3, 4, 5, 6, 7, 7);
  }
}

// --- Numbers ---
//
// Lanes that a pack has no elements for are 0.

// Runs a statement in which `type` is a constant.
#define WITH_CONSTANT_TYPE(variable, ...)                                                          \
  IF_TYPE((variable) == FERRY_HALF, FERRY_HALF, __VA_ARGS__)                                       \
  else IF_TYPE((variable) == FERRY_BFLOAT16, FERRY_BFLOAT16, __VA_ARGS__) else IF_TYPE(            \
      (variable) == FERRY_FLOAT, FERRY_FLOAT, __VA_ARGS__) else IF_TYPE(true, FERRY_DOUBLE,        \
                                                                        __VA_ARGS__)
#define IF_TYPE(condition, value, ...)                                                             \
  if (condition) {                                                                                 \
    const enum ferry_type type = value;                                                            \
    __VA_ARGS__;                                                                                   \
  }

// For all types but double.
INLINE floats to_floats(pack value, enum ferry_type type) {
  if (type == FERRY_HALF)
    return __builtin_convertvector((halves)value, floats);
  if (type == FERRY_BFLOAT16)
    return (floats)(__builtin_convertvector((shorts)value, words) << 16);
  return (floats)__builtin_shufflevector(value, (pack){0}, 0, 1, 2, 3, 4, 4, 4, 4);
}

// Which of two NaNs an instruction hands on is up to the compiler, so all become this one.
#define WITH_PLAIN_NANS(value, bits)                                                               \
  ({                                                                                               \
    __auto_type is_nan = (value) != (value);                                                       \
    (__typeof__(value))(((__typeof__(is_nan))(value) & ~is_nan) | (is_nan & (bits)));              \
  })

INLINE pack from_floats(floats value, enum ferry_type type) {
  value = WITH_PLAIN_NANS(value, 0x7fc00000);
  if (type == FERRY_HALF)
    return (pack) __builtin_convertvector(value, halves);
  if (type == FERRY_FLOAT)
    return (pack)__builtin_shufflevector(value, value, 0, 1, 2, 3);
  // To nearest even. Not every target has an instruction or a library function for it.
  words bits = (words)value;
  return (pack) __builtin_convertvector((bits + 0x7fff + (bits >> 16 & 1)) >> 16, shorts);
}

INLINE pack from_double_pair(double_pair value) {
  return (pack)WITH_PLAIN_NANS(value, 0x7ff8000000000000);
}

INLINE doubles to_doubles(pack value, enum ferry_type type) {
  if (type == FERRY_DOUBLE)
    return __builtin_shufflevector((double_pair)value, (double_pair){0}, 0, 1, 2, 2, 2, 2, 2, 2);
  return __builtin_convertvector(to_floats(value, type), doubles);
}

INLINE pack from_doubles(doubles value, enum ferry_type type) {
  if (type == FERRY_DOUBLE)
    return from_double_pair(__builtin_shufflevector(value, value, 0, 1));
  return from_floats(__builtin_convertvector(value, floats), type);
}

#endif
