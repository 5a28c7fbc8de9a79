// Casts. There is a kernel for each pair of sizes, which takes the steps of ferry_scalar_cast() for
// a whole pack at a time. It so holds each type's decoder and encoder once, not once for each pair.
#include "table.h"

#define WITH_TYPE(name, type, size, ...)                                                           \
  WITH_CONSTANT(TYPES, name, type, ferry_type_size(name) == (size), __VA_ARGS__)
// clang-format off
#define WIDE_TYPES(X, ...)                                                                         \
  X(FERRY_INT32, __VA_ARGS__) X(FERRY_INT64, __VA_ARGS__) X(FERRY_UINT32, __VA_ARGS__)             \
  X(FERRY_UINT64, __VA_ARGS__) X(FERRY_FLOAT, __VA_ARGS__) X(FERRY_DOUBLE, __VA_ARGS__)
// clang-format on

INLINE pack wrap(pack x, enum ferry_type from, unsigned to_size, unsigned length) {
  pack result = {0};
  FOR_EACH_ELEMENT (i, length)
    set_element(&result, to_size, i, ferry_extend(scalar_at(x, from, i)));
  return result;
}

INLINE pack cast_wide(pack x, enum ferry_type from, struct job job, unsigned to_size,
                      unsigned length) {
  pack result = {0};
  WITH_CONSTANT(
      WIDE_TYPES, to, job.to, ferry_type_size(to) == to_size && !ferry_cast_wraps(from, to),
      FOR_EACH_ELEMENT (i, length)
          set_element(&result, to_size, i, ferry_cast_wide(scalar_at(x, from, i), to).bits));
  return result;
}

INLINE pack cast_pack(pack x, struct job job, unsigned from_size, unsigned to_size,
                      unsigned length) {
  if (ferry_cast_wraps(job.from, job.to))
    WITH_CONSTANT(TYPES, from, job.from,
                  ferry_type_size(from) == from_size && !ferry_is_floating(from),
                  return wrap(x, from, to_size, length));
  if (ferry_cast_is_wide(from_size, to_size))
    WITH_CONSTANT(WIDE_TYPES, from, job.from, ferry_type_size(from) == from_size,
                  return cast_wide(x, from, job, to_size, length));

  float values[PACK_BYTES];
  pack result = {0};
  WITH_TYPE(from, job.from, from_size,
            FOR_EACH_ELEMENT (i, length) values[i] = ferry_to_narrowable(scalar_at(x, from, i)));
  WITH_TYPE(to, job.to, to_size,
            FOR_EACH_ELEMENT (i, length) set_element(
                &result, to_size, i, ferry_cast_float(values[i], to, job.saturate).bits));
  return result;
}

INLINE void cast(struct walk walk, struct job job, unsigned from_size, unsigned to_size) {
  struct share share = load_share(walk, from_size, to_size);
  WORK(share, from_size, to_size, x,
       cast_pack(x, job, from_size, to_size, pack_length(from_size, to_size)));
}

#define KERNELS_TO(size)                                                                           \
  TABLE_KERNEL(cast_1_to_##size, size, x, cast_pack(x, job, 1, size, 1))                           \
  KERNEL(cast_2_to_##size, cast(walk, job, 2, size))                                               \
  KERNEL(cast_4_to_##size, cast(walk, job, 4, size))                                               \
  KERNEL(cast_8_to_##size, cast(walk, job, 8, size))
KERNELS_TO(1)
KERNELS_TO(2)
KERNELS_TO(4)
KERNELS_TO(8)

static void launch(struct walk walk, struct job job) {
#define ROW(size) cast_1_to_##size, cast_2_to_##size, cast_4_to_##size, cast_8_to_##size
  static launcher *const kernels[][4] = {{ROW(1)}, {ROW(2)}, {ROW(4)}, {ROW(8)}};
  kernels[size_rank(job.to)][size_rank(job.from)](walk, job);
}

static struct ferry_scalar apply(struct ferry_scalar x, struct job job) {
  return ferry_scalar_cast(x, job.to, job.saturate);
}

enum ferry_status ferry_array_cast(void *destination, enum ferry_type to, const void *source,
                                   enum ferry_type from, size_t count, bool saturate, int device) {
  struct job job = {.from = from, .to = to, .saturate = saturate};
  return ferry_walk_arrays(destination, source, count, device, job, launch, apply);
}
