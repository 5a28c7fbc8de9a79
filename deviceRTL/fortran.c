// The calls into Flang's runtime that array syntax and common intrinsics make. Optimised code has
// most of them inline. Any other call stays undefined, so the linker names it.
#include "memory.h"
#include "proxy.h"

// Fortran's CFI_cdesc_t, with Flang's layout and numbers.
struct descriptor {
  char *base;
  size_t element_bytes;
  int32_t version;
  uint8_t rank;
  int8_t type;
  uint8_t attribute, extra;
  struct dimension {
    int64_t lower, extent, byte_stride;
  } dimensions[];
};

enum { ATTRIBUTE_ALLOCATABLE = 2 };
enum { TYPE_INTEGER4 = 9, TYPE_INTEGER8 = 10, TYPE_REAL4 = 27, TYPE_REAL8 = 28 };
enum { TYPE_CHARACTER = 40, TYPE_DERIVED = 42 };

// The statement that made the call.
#define SOURCE const char *file, int32_t line
#define REQUIRE(condition, complaint) ((condition) ? (void)0 : crash(file, line, complaint))

static _Noreturn void crash(SOURCE, const char *complaint) {
  __ferry_print(FERRY_PRINT_ERROR, "%s:%d: %s\n", file ?: "Fortran", line, complaint);
  fault(FERRY_FAULT_ABORTED);
}

static int64_t element_count(const struct descriptor *array) {
  int64_t count = 1;
  for (int i = 0; i < array->rank; i++)
    count *= max(array->dimensions[i].extent, 0);
  return count;
}

// In array element order. A scalar is its own every element.
static char *element(const struct descriptor *array, int64_t index) {
  char *address = array->base;
  for (int i = 0; i < array->rank; i++) {
    address += index % array->dimensions[i].extent * array->dimensions[i].byte_stride;
    index /= array->dimensions[i].extent;
  }
  return address;
}

// --- Assignment ---

static char *allocate(size_t bytes, SOURCE) {
  char *block = __ferry_heap_allocate(bytes, 1);
  REQUIRE(block, "the device heap has no room for this assignment; raise FERRY_HEAP_SIZE");
  return block;
}

static bool conforms(const struct descriptor *to, const struct descriptor *from) {
  for (int i = 0; i < from->rank; i++)
    if (max(to->dimensions[i].extent, 0) != max(from->dimensions[i].extent, 0))
      return false;
  return true;
}

// How far a nonempty array reaches: down for a sign of -1, and up for 1.
static uintptr_t reach(const struct descriptor *array, int sign) {
  uintptr_t address = (uintptr_t)array->base + (sign > 0 ? array->element_bytes : 0);
  for (int i = 0; i < array->rank; i++)
    if (array->dimensions[i].byte_stride * sign > 0)
      address += (array->dimensions[i].extent - 1) * array->dimensions[i].byte_stride;
  return address;
}

static void take_shape(struct descriptor *to, const struct descriptor *from, SOURCE) {
  int64_t bytes = (int64_t)to->element_bytes;
  for (int i = 0; i < to->rank; i++) {
    struct dimension dimension = from->dimensions[i];
    to->dimensions[i] = (struct dimension){dimension.lower, max(dimension.extent, 0), bytes};
    bytes *= to->dimensions[i].extent;
  }
  to->base = allocate(bytes, file, line);
}

// A string is cut, or padded with blanks.
static void store(char *to, size_t to_bytes, const char *from, size_t from_bytes) {
  for (size_t i = 0; i < to_bytes; i++)
    to[i] = (char)(i < from_bytes ? from[i] : ' ');
}

void _FortranAAssign(struct descriptor *to, const struct descriptor *from, SOURCE) {
  // Its components may need a deep copy or finalization.
  REQUIRE(to->type != TYPE_DERIVED, "the device cannot assign this variable of a derived type as a "
                                    "whole; assign its elements or components");
  size_t to_bytes = to->element_bytes, from_bytes = from->element_bytes;
  bool is_allocatable = to->attribute == ATTRIBUTE_ALLOCATABLE;
  REQUIRE(to_bytes == from_bytes || (to->type == TYPE_CHARACTER && !is_allocatable),
          "the device cannot assign to a string of this kind from one of another length");
  char *replaced = NULL;
  if (is_allocatable && to->rank == from->rank && !(to->base && conforms(to, from))) {
    replaced = to->base;
    take_shape(to, from, file, line);
  }
  REQUIRE(to->base && conforms(to, from), "the two sides of the assignment differ in shape");

  int64_t count = element_count(to);
  char *copy = NULL;
  if (count && reach(to, -1) < reach(from, 1) && reach(from, -1) < reach(to, 1)) {
    copy = allocate(count * from_bytes, file, line);
    for (int64_t i = 0; i < count; i++)
      store(copy + i * from_bytes, from_bytes, element(from, i), from_bytes);
  }
  for (int64_t i = 0; i < count; i++)
    store(element(to, i), to_bytes, copy ? copy + i * from_bytes : element(from, i), from_bytes);
  if (copy)
    __ferry_heap_free(copy);
  if (replaced)
    __ferry_heap_free(replaced);
}

void _FortranAAssignTemporary(struct descriptor *to, const struct descriptor *from, SOURCE) {
  _FortranAAssign(to, from, file, line);
}

// --- Pointers ---

// ASSOCIATED(pointer, target): the two are the same storage in the same order, and are not empty.
// An absent optional argument arrives as a null `target`.
bool _FortranAPointerIsAssociatedWith(const struct descriptor *pointer,
                                      const struct descriptor *target) {
  if (!pointer->base || !target)
    return pointer->base;
  if (pointer->base != target->base || pointer->element_bytes != target->element_bytes ||
      !target->element_bytes || !element_count(target) || !conforms(pointer, target))
    return false;
  for (int i = 0; i < target->rank; i++)
    if (target->dimensions[i].extent > 1 &&
        pointer->dimensions[i].byte_stride != target->dimensions[i].byte_stride)
      return false;
  return true;
}

// --- Reductions of a whole array ---

// A LOGICAL of any kind is 0 or 1, and both vendors' GPUs are little-endian.
static bool is_selected(const struct descriptor *mask, int64_t index) {
  return !mask || *element(mask, index);
}

// `dimension` is 0, or 1 for a vector. Reducing along one of several is another call.
#define DEFINE_REDUCTION(name, T, identity, combined)                                              \
  T _FortranA##name(const struct descriptor *array, SOURCE, int32_t dimension,                     \
                    const struct descriptor *mask) {                                               \
    T result = identity;                                                                           \
    for (int64_t i = 0, count = element_count(array); i < count; i++) {                            \
      T x = *(T *)element(array, i);                                                               \
      result = is_selected(mask, i) ? (combined) : result;                                         \
    }                                                                                              \
    return result;                                                                                 \
  }

#define DEFINE_REDUCTIONS(kind, T, code, least, most)                                              \
  DEFINE_REDUCTION(Sum##kind, T, 0, result + x)                                                    \
  DEFINE_REDUCTION(Product##kind, T, 1, (x) * result)                                              \
  DEFINE_REDUCTION(Maxval##kind, T, least, x > result ? x : result)                                \
  DEFINE_REDUCTION(Minval##kind, T, most, x < result ? x : result)                                 \
  T _FortranADotProduct##kind(const struct descriptor *a, const struct descriptor *b, SOURCE) {    \
    REQUIRE(a->type == (code) && b->type == (code),                                                \
            "on the device, the arguments of DOT_PRODUCT need one type and kind");                 \
    REQUIRE(conforms(a, b), "the arguments of DOT_PRODUCT differ in size");                        \
    T sum = 0;                                                                                     \
    for (int64_t i = 0, count = element_count(a); i < count; i++)                                  \
      sum += *(T *)element(a, i) * *(T *)element(b, i);                                            \
    return sum;                                                                                    \
  }
DEFINE_REDUCTIONS(Integer4, int32_t, TYPE_INTEGER4, INT32_MIN, INT32_MAX)
DEFINE_REDUCTIONS(Integer8, int64_t, TYPE_INTEGER8, INT64_MIN, INT64_MAX)
DEFINE_REDUCTIONS(Real4, float, TYPE_REAL4, -__FLT_MAX__, __FLT_MAX__)
DEFINE_REDUCTIONS(Real8, double, TYPE_REAL8, -__DBL_MAX__, __DBL_MAX__)

// --- MOD and MODULO of reals ---

// Long division, in which every step is exact. nvptx's `frem` is not.
static double remainder_of(double a, double p, SOURCE) {
  REQUIRE(p != 0, "the second argument of MOD or MODULO is zero");
  if (!__builtin_isfinite(a) || __builtin_isnan(p))
    return __builtin_nan("");
  double rest = __builtin_fabs(a), divisor = __builtin_fabs(p), step = divisor;
  while (2 * step <= rest)
    step *= 2;
  while (rest >= divisor) {
    rest -= rest >= step ? step : 0;
    step /= 2;
  }
  return __builtin_copysign(rest, a);
}

#define DEFINE_REMAINDERS(kind, T)                                                                 \
  T _FortranAMod##kind(T a, T p, SOURCE) { return (T)remainder_of(a, p, file, line); }             \
  T _FortranAModulo##kind(T a, T p, SOURCE) {                                                      \
    T rest = _FortranAMod##kind(a, p, file, line);                                                 \
    return rest != 0 && (rest < 0) != (p < 0) ? rest + p : rest;                                   \
  }
DEFINE_REMAINDERS(Real4, float)
DEFINE_REMAINDERS(Real8, double)
