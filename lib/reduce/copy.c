// Reduce-copy. A team takes one tile: `unroll` rows of one pack for each thread. It loads two
// sources at a time, so a thread has twice `unroll` loads in flight. The tiles at the ends, and all
// tiles of arrays that are not aligned alike, go row by row with care.
#include "copy.h"
#include "arrays.h"
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 128, ROW_BYTES = THREADS * PACK_BYTES, MOST_ROWS = 4 };

struct job {
  char *const *arrays;
  size_t destinations, sources;
  ptrdiff_t bytes;
  enum ferry_reduction reduction;
};

#define FOR_EACH_ROW(row) PRAGMA(clang loop unroll(full)) for (int row = 0; row < rows; row++)

#define COMBINE(a, b)                                                                              \
  (reduction == FERRY_REDUCE_SUM   ? (a) + (b)                                                     \
   : reduction == FERRY_REDUCE_MIN ? __builtin_elementwise_minimum(a, b)                           \
                                   : __builtin_elementwise_maximum(a, b))

// A total is eight floats, or a pack of doubles in the place of the first four.
INLINE floats as_total(pack value, enum ferry_type type) {
  return to_floats(value, type == FERRY_DOUBLE ? FERRY_FLOAT : type);
}

INLINE double_pair as_doubles(floats total) {
  return (double_pair)__builtin_shufflevector(total, total, 0, 1, 2, 3);
}

INLINE pack as_pack(floats total, enum ferry_type type) {
  return type == FERRY_DOUBLE ? from_double_pair(as_doubles(total)) : from_floats(total, type);
}

INLINE floats fold(floats total, pack value, enum ferry_type type, enum ferry_reduction reduction) {
  if (type == FERRY_DOUBLE)
    return as_total((pack)COMBINE(as_doubles(total), (double_pair)value), type);
  floats numbers = as_total(value, type);
  return COMBINE(total, numbers);
}

INLINE void fold_rows(floats *totals, pack packs[2][MOST_ROWS], int rows, enum ferry_type type,
                      enum ferry_reduction reduction) {
  FOR_EACH_ROW (row)
    totals[row] =
        fold(fold(totals[row], packs[0][row], type, reduction), packs[1][row], type, reduction);
}

INLINE floats identity(enum ferry_type type, enum ferry_reduction reduction) {
  float value = reduction == FERRY_REDUCE_SUM   ? -0.0f
                : reduction == FERRY_REDUCE_MIN ? __builtin_inff()
                                                : -__builtin_inff();
  return type == FERRY_DOUBLE ? as_total((pack)(double_pair){value, value}, type)
                              : value - (floats){0};
}

INLINE void reduce_whole_rows(struct job job, ptrdiff_t at, int rows, enum ferry_type type) {
  char *const *sources = job.arrays + job.destinations;
  floats totals[MOST_ROWS];
  FOR_EACH_ROW (row)
    totals[row] = identity(type, job.reduction);
  if (job.sources % 2)
    FOR_EACH_ROW (row)
      totals[row] = as_total(PACK_AT(sources[0], at + row * ROW_BYTES), type);
#pragma clang loop unroll(disable)
  for (size_t i = job.sources % 2; i < job.sources; i += 2) {
    pack packs[2][MOST_ROWS];
    for (int k = 0; k < 2; k++)
      FOR_EACH_ROW (row)
        packs[k][row] = PACK_AT(sources[i + k], at + row * ROW_BYTES);
    if (job.reduction == FERRY_REDUCE_SUM)
      fold_rows(totals, packs, rows, type, FERRY_REDUCE_SUM);
    else if (job.reduction == FERRY_REDUCE_MIN)
      fold_rows(totals, packs, rows, type, FERRY_REDUCE_MIN);
    else
      fold_rows(totals, packs, rows, type, FERRY_REDUCE_MAX);
  }
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < job.destinations; i++) {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it lets a sum be less than its terms.
    char *destination = job.arrays[i];
    FOR_EACH_ROW (row)
      PACK_AT(destination, at + row * ROW_BYTES) = as_pack(totals[row], type);
  }
}

// One that is askew is cut from the two around it, if they are within the span.
INLINE pack load_source(const char *array, ptrdiff_t at, struct span span) {
  unsigned skew = ((uintptr_t)array + at) % _Alignof(stored_pack);
  ptrdiff_t low = at - skew, high = low + PACK_BYTES;
  if (skew && low >= span.begin && high + PACK_BYTES <= span.end)
    return cut(PACK_AT(array, low), PACK_AT(array, high), PACK_BYTES, skew);
  return load_pack(array, at, span);
}

INLINE void reduce_any_pack(struct job job, ptrdiff_t at, enum ferry_type type) {
  struct span span = {0, job.bytes};
  floats total = identity(type, job.reduction);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < job.sources; i++)
    total =
        fold(total, load_source(job.arrays[job.destinations + i], at, span), type, job.reduction);
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < job.destinations; i++)
    store_pack(job.arrays[i], at, span, as_pack(total, type));
}

INLINE void reduce_tile(struct job job, ptrdiff_t begin, int rows, bool are_aligned,
                        enum ferry_type elements) {
  ptrdiff_t at = begin + ompx_thread_id_x() * PACK_BYTES, end = begin + rows * ROW_BYTES;
  if (are_aligned && begin >= 0 && end <= job.bytes) {
    WITH_CONSTANT_TYPE(elements, reduce_whole_rows(job, at, rows, type))
    return;
  }
#pragma clang loop unroll(disable)
  for (; at < MIN(end, job.bytes); at += ROW_BYTES)
    reduce_any_pack(job, at, elements);
}

#define LAUNCH(UNROLL)                                                                             \
  FOR_EACH_THREAD(tiles, THREADS, device(device) map(to : arrays [0:destinations + sources]))      \
  reduce_tile((struct job){arrays, destinations, sources, bytes, reduction},                       \
              THIS_TEAM *(UNROLL * ROW_BYTES) - head, UNROLL, are_aligned, type)

void __ferry_reduce_copy(char *const *arrays, size_t destinations, size_t sources, size_t bytes,
                         enum ferry_type type, enum ferry_reduction reduction, int unroll,
                         int device) {
  if (!bytes || is_host(device)) {
    for (size_t at = 0; at < bytes; at += PACK_BYTES)
      reduce_any_pack((struct job){arrays, destinations, sources, bytes, reduction}, at, type);
    return;
  }
  // A store that is askew goes in pieces, so packs follow a destination.
  size_t head = (uintptr_t)arrays[0] % PACK_BYTES;
  size_t tiles = divide_up(head + bytes, unroll * ROW_BYTES);
  bool are_aligned = true;
  for (size_t i = 0; i < destinations + sources; i++)
    are_aligned &= (uintptr_t)arrays[i] % PACK_BYTES == head;
  if (unroll == 1)
    LAUNCH(1);
  if (unroll == 2)
    LAUNCH(2);
  if (unroll == 4)
    LAUNCH(4);
}

static enum ferry_status check_arrays(char *const *arrays, size_t destinations, size_t sources,
                                      size_t count, enum ferry_type type, int device) {
  size_t bytes = count * ferry_type_size(type);
  enum ferry_status status = FERRY_SUCCESS;
  for (size_t i = 0; !status && i < destinations + sources; i++) {
    status = check_array(arrays[i], count, type, device);
    for (size_t written = 0; !status && written < MIN(i, destinations); written++)
      status = check_overlap(arrays[written], bytes, arrays[i], bytes, 0);
  }
  return status;
}

enum ferry_status ferry_reduce_copy_unrolled(void *const *destinations, size_t destination_count,
                                             const void *const *sources, size_t source_count,
                                             size_t count, enum ferry_type type,
                                             enum ferry_reduction reduction, int unroll,
                                             int device) {
  if (!ferry_device_target(device))
    return FERRY_BAD_DEVICE;
  if (!destinations || !sources)
    return FERRY_NULL_POINTER;
  if (!destination_count || !source_count || MAX(destination_count, source_count) > INT32_MAX ||
      (unroll != 1 && unroll != 2 && unroll != 4) || check_reduction(reduction))
    return FERRY_BAD_ARGUMENT;
  // The caller's lists might overlap, or be mapped already.
  char **arrays = calloc(destination_count + source_count, sizeof *arrays);
  if (!arrays)
    return FERRY_OUT_OF_MEMORY;
  memcpy(arrays, destinations, destination_count * sizeof *arrays);
  memcpy(arrays + destination_count, sources, source_count * sizeof *arrays);
  enum ferry_status status =
      check_arrays(arrays, destination_count, source_count, count, type, device);
  if (!status)
    __ferry_reduce_copy(arrays, destination_count, source_count, count * ferry_type_size(type),
                        type, reduction, unroll, device);
  free(arrays);
  return status;
}

enum ferry_status ferry_reduce_copy(void *const *destinations, size_t destination_count,
                                    const void *const *sources, size_t source_count, size_t count,
                                    enum ferry_type type, enum ferry_reduction reduction,
                                    int device) {
  return ferry_reduce_copy_unrolled(destinations, destination_count, sources, source_count, count,
                                    type, reduction, ferry_reduce_copy_unroll(device), device);
}
