// Arithmetic, time, and host memory that is either there or the end of the program.
#ifndef FERRY_UTIL_H
#define FERRY_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define NS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }
static inline uint64_t round_up(uint64_t a, uint64_t b) { return divide_up(a, b) * b; }

static inline uint64_t common_divisor(uint64_t a, uint64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

static inline uint64_t power_of_two_from(uint64_t value) {
  return value <= 1 ? 1 : 2ull << (63 - __builtin_clzll(value - 1));
}

static inline uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

// Returns what an allocating call gave, unless that is NULL.
__attribute__((returns_nonnull)) void *allocated(void *pointer);

#define NEW(type) ((type *)allocated(calloc(1, sizeof(type))))
#define NEW_ARRAY(type, count) ((type *)allocated(calloc(MAX(count, 1), sizeof(type))))

// A growing array. All zeros is an empty one; free its `at`.
#define VECTOR(type)                                                                               \
  struct {                                                                                         \
    type *at;                                                                                      \
    size_t count, capacity;                                                                        \
  }

#define PUSH(vector, ...)                                                                          \
  do {                                                                                             \
    __auto_type grown = &(vector);                                                                 \
    if (grown->count == grown->capacity) {                                                         \
      grown->capacity = grown->capacity ? 2 * grown->capacity : 8;                                 \
      grown->at = allocated(reallocarray(grown->at, grown->capacity, sizeof *grown->at));          \
    }                                                                                              \
    grown->at[grown->count] = (__VA_ARGS__);                                                       \
    grown->count++;                                                                                \
  } while (0)

#define FOR_EACH(element, vector)                                                                  \
  for (__auto_type element = (vector).at; (size_t)(element - (vector).at) < (vector).count;        \
       element++)

#define CONTAINS(vector, value)                                                                    \
  ({                                                                                               \
    __auto_type sought = (value);                                                                  \
    size_t position = 0;                                                                           \
    while (position < (vector).count && (vector).at[position] != sought)                           \
      position += 1;                                                                               \
    position < (vector).count;                                                                     \
  })

// Each bit that is set in a mask, from the lowest.
#define FOR_EACH_BIT(index, mask)                                                                  \
  for (uint64_t index##_rest = (mask), index;                                                      \
       index##_rest && (index = __builtin_ctzll(index##_rest), true);                              \
       index##_rest &= index##_rest - 1)

// "3 bytes", "1.5 MiB": a temporary for use among printf's arguments.
struct size_text {
  char text[24];
};
struct size_text size_text(uint64_t bytes);

#endif
