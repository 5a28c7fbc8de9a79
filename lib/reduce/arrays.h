// The checks of arguments that reduce-copy, Adasum and the collectives share.
#ifndef FERRY_REDUCE_ARRAYS_H
#define FERRY_REDUCE_ARRAYS_H

#include <ferry/reduce.h>
#include <stdbool.h>
#include <stdint.h>

static inline enum ferry_status check_array(const void *array, size_t count, enum ferry_type type,
                                            int device) {
  if (type != FERRY_HALF && type != FERRY_BFLOAT16 && type != FERRY_FLOAT && type != FERRY_DOUBLE)
    return FERRY_BAD_TYPE;
  size_t size = ferry_type_size(type);
  if (count > PTRDIFF_MAX / 2 / size || (count && (uintptr_t)array % size))
    return FERRY_BAD_ARGUMENT;
  return ferry_check_device_array(array, count, size, device);
}

// Two arrays may share memory only if the part is at `offset` bytes into the whole.
static inline enum ferry_status check_overlap(const void *whole, size_t whole_bytes,
                                              const void *part, size_t part_bytes, size_t offset) {
  uintptr_t a = (uintptr_t)whole, b = (uintptr_t)part;
  return b == a + offset || a + whole_bytes <= b || b + part_bytes <= a ? FERRY_SUCCESS
                                                                        : FERRY_BAD_ARGUMENT;
}

// An input, and the result of the same length that it goes into.
static inline enum ferry_status check_operand(const void *result, const void *input, size_t count,
                                              enum ferry_type type, int device) {
  size_t bytes = count * ferry_type_size(type);
  return check_array(result, count, type, device)
             ?: check_array(input, count, type, device)
                ?: check_overlap(result, bytes, input, bytes, 0);
}

static inline enum ferry_status check_reduction(enum ferry_reduction reduction) {
  return (unsigned)reduction <= FERRY_REDUCE_MAX ? FERRY_SUCCESS : FERRY_BAD_ARGUMENT;
}

static inline enum ferry_status add_lengths(const size_t *lengths, size_t layers, size_t *count) {
  *count = 0;
  if (layers && !lengths)
    return FERRY_NULL_POINTER;
  for (size_t i = 0; i < layers; i++)
    if (__builtin_add_overflow(*count, lengths[i], count))
      return FERRY_BAD_ARGUMENT;
  return FERRY_SUCCESS;
}

// For a device that exists.
static inline bool is_host(int device) { return !ferry_device_processors(device); }

#endif
