// malloc and OpenMP's allocators. Every memory space is the device heap, so of an allocator's
// traits only the alignment matters, and its handle holds that.
#include "icv.h"
#include "memory.h"

static void *allocate_zeroed(size_t alignment, size_t count, size_t size) {
  size_t bytes;
  void *block = __builtin_mul_overflow(count, size, &bytes)
                    ? NULL
                    : __ferry_heap_allocate_aligned(alignment, bytes);
  return block ? __builtin_memset(block, 0, bytes) : NULL;
}

REPLACEABLE void free(void *block) {
  if (block)
    __ferry_heap_free(block);
}

static void *reallocate(void *old, size_t alignment, size_t size) {
  void *block = __ferry_heap_allocate_aligned(alignment, size);
  if (block && old) {
    __builtin_memcpy(block, old, min(size, __ferry_heap_room(old)));
    __ferry_heap_free(old);
  }
  return block;
}

REPLACEABLE void *malloc(size_t size) { return __ferry_heap_allocate(size, 1); }
REPLACEABLE void *aligned_alloc(size_t alignment, size_t size) {
  return __ferry_heap_allocate_aligned(alignment, size);
}
REPLACEABLE void *calloc(size_t count, size_t size) { return allocate_zeroed(1, count, size); }
REPLACEABLE void *realloc(void *old, size_t size) { return reallocate(old, 1, size); }

typedef uintptr_t allocator_t;
enum { NULL_ALLOCATOR = 0, DEFAULT_ALLOCATOR = 1, TRAIT_ALIGNMENT = 2 };

// The predefined handles are small numbers. One with an alignment of 2^n is this plus n.
enum { FIRST_OWN_ALLOCATOR = 2048 };

struct trait {
  int key;
  uintptr_t value;
};

allocator_t omp_init_allocator(uintptr_t space, int count, const struct trait *traits) {
  uintptr_t alignment = 1;
  for (int i = 0; i < count; i++)
    if (traits[i].key == TRAIT_ALIGNMENT && traits[i].value != UINTPTR_MAX)
      alignment = traits[i].value;
  return __builtin_popcountl(alignment) == 1 ? FIRST_OWN_ALLOCATOR + __builtin_ctzl(alignment)
                                             : NULL_ALLOCATOR;
}

void omp_destroy_allocator(allocator_t allocator) {}

ENTRY allocator_t omp_get_default_allocator(void) { return icvs().allocator ?: DEFAULT_ALLOCATOR; }
ENTRY void omp_set_default_allocator(allocator_t allocator) {
  icvs_to_change()->allocator = allocator;
}

INLINE size_t alignment_of(allocator_t allocator, size_t asked) {
  allocator = allocator ?: omp_get_default_allocator();
  return allocator < FIRST_OWN_ALLOCATOR ? asked
                                         : max(asked, 1ul << (allocator - FIRST_OWN_ALLOCATOR));
}

void *omp_aligned_alloc(size_t alignment, size_t size, allocator_t allocator) {
  return size ? __ferry_heap_allocate_aligned(alignment_of(allocator, alignment), size) : NULL;
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, allocator_t allocator) {
  return count && size ? allocate_zeroed(alignment_of(allocator, alignment), count, size) : NULL;
}

void *omp_alloc(size_t size, allocator_t allocator) {
  return omp_aligned_alloc(1, size, allocator);
}

void *omp_calloc(size_t count, size_t size, allocator_t allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

void omp_free(void *block, allocator_t allocator) {
  if (block)
    __ferry_heap_free(block);
}

void *omp_realloc(void *old, size_t size, allocator_t allocator, allocator_t old_allocator) {
  if (size)
    return reallocate(old, alignment_of(allocator ?: old_allocator, 1), size);
  omp_free(old, old_allocator);
  return NULL;
}

// For `allocate` clauses and directives, whose code does not expect NULL.
void *__kmpc_aligned_alloc(int32_t gtid, size_t alignment, size_t size, void *allocator) {
  return heap_or_fault(omp_aligned_alloc(alignment, max(size, 1), (allocator_t)allocator));
}

void *__kmpc_alloc(int32_t gtid, size_t size, void *allocator) {
  return __kmpc_aligned_alloc(gtid, 1, size, allocator);
}

void __kmpc_free(int32_t gtid, void *block, void *allocator) {
  omp_free(block, (allocator_t)allocator);
}

void *__kmpc_init_allocator(int32_t gtid, void *space, int32_t count, const struct trait *traits) {
  return (void *)omp_init_allocator((uintptr_t)space, count, traits);
}

void __kmpc_destroy_allocator(int32_t gtid, void *allocator) {}
