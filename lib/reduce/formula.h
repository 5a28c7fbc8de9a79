// Adasum's two passes over a span, as one of `threads` threads makes them. Packs are counted from
// the start of the arrays, so the order of a sum does not depend on their addresses.
#ifndef FERRY_REDUCE_FORMULA_H
#define FERRY_REDUCE_FORMULA_H

#include "adasum.h"

// Sums that a thread keeps side by side. A CPU needs a vector's worth; a GPU is short of registers.
enum { WAYS = IS_GPU ? 2 : 4 };
typedef VECTOR_OF(WAYS, double) ways;

// Where it can, a thread takes two rows at once, so as to have four loads in flight.
INLINE bool has_two_whole(uintptr_t addresses, ptrdiff_t at, ptrdiff_t row, struct span span) {
  return is_aligned(addresses) && at >= span.begin && at + row + PACK_BYTES <= span.end;
}

INLINE ptrdiff_t first_pack(struct span span, int thread) {
  return (span.begin & -PACK_BYTES) + thread * PACK_BYTES;
}

struct sums {
  ways ab, aa, bb;
};

INLINE void add_products(struct sums *sums, pack a, pack b, enum ferry_type type) {
  union {
    doubles all;
    ways parts[LANES / WAYS];
  } x = {to_doubles(a, type)}, y = {to_doubles(b, type)};
#pragma clang loop unroll(full)
  for (size_t i = 0; i < LANES / WAYS; i++)
    if (i * WAYS * ferry_type_size(type) < PACK_BYTES) {
      sums->ab += x.parts[i] * y.parts[i];
      sums->aa += x.parts[i] * x.parts[i];
      sums->bb += y.parts[i] * y.parts[i];
    }
}

INLINE struct dots measure_as(const char *a, const char *b, struct span span, enum ferry_type type,
                              int thread, int threads) {
  struct sums sums = {0};
  ptrdiff_t row = threads * PACK_BYTES;
#pragma clang loop unroll(disable)
  for (ptrdiff_t at = first_pack(span, thread); at < span.end; at += row) {
    if (has_two_whole((uintptr_t)a | (uintptr_t)b, at, row, span)) {
      pack a0 = PACK_AT(a, at), b0 = PACK_AT(b, at);
      at += row;
      pack a1 = PACK_AT(a, at), b1 = PACK_AT(b, at);
      add_products(&sums, a0, b0, type);
      add_products(&sums, a1, b1, type);
    } else {
      add_products(&sums, load_pack(a, at, span), load_pack(b, at, span), type);
    }
  }
  struct dots dots = {0};
  for (int i = 0; i < WAYS; i++)
    add_dots(&dots, (struct dots){sums.ab[i], sums.aa[i], sums.bb[i]});
  return dots;
}

INLINE struct dots measure(const char *a, const char *b, struct span span, enum ferry_type elements,
                           int thread, int threads){
    WITH_CONSTANT_TYPE(elements, return measure_as(a, b, span, type, thread, threads))}

INLINE double coefficient(double dot, double squared_norm) {
  return squared_norm < 0x1p-511 ? 1 : 1 - dot / squared_norm / 2;
}

INLINE pack weigh(double of_a, pack a, double of_b, pack b, enum ferry_type type) {
  return from_doubles(of_a * to_doubles(a, type) + of_b * to_doubles(b, type), type);
}

INLINE void mix_as(char *result, const char *a, const char *b, struct span span, double of_a,
                   double of_b, enum ferry_type type, int thread, int threads) {
  ptrdiff_t row = threads * PACK_BYTES;
#pragma clang loop unroll(disable)
  for (ptrdiff_t at = first_pack(span, thread); at < span.end; at += row) {
    if (has_two_whole((uintptr_t)result | (uintptr_t)a | (uintptr_t)b, at, row, span)) {
      pack a0 = PACK_AT(a, at), b0 = PACK_AT(b, at);
      pack a1 = PACK_AT(a, at + row), b1 = PACK_AT(b, at + row);
      PACK_AT(result, at) = weigh(of_a, a0, of_b, b0, type);
      at += row;
      PACK_AT(result, at) = weigh(of_a, a1, of_b, b1, type);
    } else {
      store_pack(result, at, span,
                 weigh(of_a, load_pack(a, at, span), of_b, load_pack(b, at, span), type));
    }
  }
}

INLINE void mix(char *result, const char *a, const char *b, struct span span, struct dots dots,
                enum ferry_type elements, int thread, int threads) {
  double of_a = coefficient(dots.ab, dots.aa), of_b = coefficient(dots.ab, dots.bb);
  WITH_CONSTANT_TYPE(elements, mix_as(result, a, b, span, of_a, of_b, type, thread, threads))
}

#endif
