// Memory that all threads of a team can reach: globalized variables and the device heap.
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include "state.h"

void *__kmpc_alloc_shared(size_t size);
void __kmpc_free_shared(void *pointer, size_t size);
void __ferry_stack_init(void);

// NULL if the heap has no room. The block returns to the heap once it is freed `owners` times.
void *__ferry_heap_allocate(size_t size, uint32_t owners);
void *__ferry_heap_allocate_aligned(size_t alignment, size_t size);
void __ferry_heap_free(void *pointer);

// The bytes from `pointer` to the end of its block.
size_t __ferry_heap_room(void *pointer);

INLINE void *heap_or_fault(void *pointer) {
  if (!pointer)
    fault(FERRY_FAULT_HEAP_EXHAUSTED);
  return pointer;
}

#endif
