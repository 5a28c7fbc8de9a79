// Unary operations. There is a kernel for each size, which takes the steps of ferry_scalar_unary()
// for a whole pack at a time. Half and bfloat16 so share one copy of each function.
#include "table.h"

// clang-format off
#define SIGN_OPERATIONS(X, ...)                                                                    \
  X(FERRY_ABS, __VA_ARGS__) X(FERRY_NEG, __VA_ARGS__) X(FERRY_SIGN, __VA_ARGS__)                   \
  X(FERRY_NOT, __VA_ARGS__)
#define FUNCTIONS(X, ...)                                                                          \
  X(FERRY_FLOOR, __VA_ARGS__) X(FERRY_CEIL, __VA_ARGS__) X(FERRY_ROUND, __VA_ARGS__)               \
  X(FERRY_RECIPROCAL, __VA_ARGS__) X(FERRY_SQRT, __VA_ARGS__) X(FERRY_EXP, __VA_ARGS__)            \
  X(FERRY_LOG, __VA_ARGS__) X(FERRY_ERF, __VA_ARGS__) X(FERRY_SIN, __VA_ARGS__)                    \
  X(FERRY_COS, __VA_ARGS__)
#define SHORT_TYPES(X, ...) X(FERRY_HALF, __VA_ARGS__) X(FERRY_BFLOAT16, __VA_ARGS__)
// clang-format on

INLINE pack sign_operation(pack x, enum ferry_type type, struct job job) {
  const unsigned size = ferry_type_size(type), length = size == 1 ? 1 : PACK_BYTES / size;
  pack result = {0};
  WITH_CONSTANT(SIGN_OPERATIONS, operation, job.operation, ferry_unary_takes(operation, type),
                FOR_EACH_ELEMENT (i, length) set_element(
                    &result, size, i, ferry_sign_operation(operation, scalar_at(x, type, i)).bits));
  return result;
}

enum { SHORTS = PACK_BYTES / 2 };

// One branch for the whole pack lets the elements' instructions interleave.
INLINE void apply_to_shorts(enum ferry_unary operation, float *values) {
  bool has_far_angle = false;
  FOR_EACH_ELEMENT (i, SHORTS)
    has_far_angle |= ferry_needs_any_sine(operation, values[i]);
  if (__builtin_expect(has_far_angle, false))
    FOR_EACH_ELEMENT (i, SHORTS)
      values[i] = ferry_any_sine(values[i], operation == FERRY_COS);
  else
    FOR_EACH_ELEMENT (i, SHORTS)
      values[i] = ferry_short_function(operation, values[i]);
}

INLINE pack short_function(pack x, struct job job) {
  float values[SHORTS];
  pack result = {0};
  WITH_CONSTANT(SHORT_TYPES, type, job.from, true,
                FOR_EACH_ELEMENT (i, SHORTS) values[i] = ferry_to_float(scalar_at(x, type, i)));
  WITH_CONSTANT(FUNCTIONS, operation, job.operation, true, apply_to_shorts(operation, values));
  WITH_CONSTANT(SHORT_TYPES, type, job.to, true,
                FOR_EACH_ELEMENT (i, SHORTS)
                    set_element(&result, 2, i, ferry_cast_float(values[i], type, false).bits));
  return result;
}

INLINE pack long_function(pack x, enum ferry_type type, struct job job) {
  const unsigned size = ferry_type_size(type);
  pack result = {0};
  WITH_CONSTANT(FUNCTIONS, operation, job.operation, true,
                FOR_EACH_ELEMENT (i, PACK_BYTES / size) set_element(
                    &result, size, i, ferry_scalar_unary(operation, scalar_at(x, type, i)).bits));
  return result;
}

INLINE pack unary_pack(pack x, struct job job, unsigned size) {
  if (size == 1 || job.operation < FERRY_FLOOR)
    WITH_CONSTANT(TYPES, type, job.from, ferry_type_size(type) == size,
                  return sign_operation(x, type, job));
  return size == 2 ? short_function(x, job)
                   : long_function(x, size == 4 ? FERRY_FLOAT : FERRY_DOUBLE, job);
}

INLINE void unary(struct walk walk, struct job job, unsigned size) {
  struct share share = load_share(walk, size, size);
  WORK(share, size, size, x, unary_pack(x, job, size));
}

TABLE_KERNEL(unary_1, 1, x, unary_pack(x, job, 1))
KERNEL(unary_2, unary(walk, job, 2))
KERNEL(unary_4, unary(walk, job, 4))
KERNEL(unary_8, unary(walk, job, 8))

static void launch(struct walk walk, struct job job) {
  static launcher *const kernels[] = {unary_1, unary_2, unary_4, unary_8};
  kernels[size_rank(job.from)](walk, job);
}

static struct ferry_scalar apply(struct ferry_scalar x, struct job job) {
  return ferry_scalar_unary(job.operation, x);
}

enum ferry_status ferry_array_unary(enum ferry_unary operation, void *destination,
                                    const void *source, enum ferry_type type, size_t count,
                                    int device) {
  if ((unsigned)operation > FERRY_COS)
    return FERRY_BAD_ARGUMENT;
  if (!ferry_unary_takes(operation, type))
    return FERRY_BAD_TYPE;
  struct job job = {.from = type, .to = type, .operation = operation};
  return ferry_walk_arrays(destination, source, count, device, job, launch, apply);
}
