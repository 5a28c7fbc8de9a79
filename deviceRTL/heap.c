// The device heap: blocks of a power of two, cut from one arena and recycled through free lists.
//
// Each size class has many lists, and a thread uses the one that its position hashes to, so threads
// seldom meet. A list is a lock-free stack; its head holds a block's number and a count of changes,
// which exposes a block that left and came back between a load and a compare-exchange. No thread
// ever waits for another, so a wave in lockstep gets through.
#include "memory.h"

struct block {
  _Alignas(FERRY_HEAP_UNIT) uint32_t next; // while on a list
  uint32_t size_class;                     // the block has 2^size_class units, this header included
  uint32_t owners;
  uint32_t lead; // in the unit before an over-aligned pointer: the units back to the real header
};

// See FERRY_HEAP_USER_SYMBOL.
volatile uint32_t __ferry_heap_in_use;

// Blocks are numbered by their first unit, from 1, so that 0 ends a list.
INLINE struct block *block_at(uint32_t number) {
  return (struct block *)((uintptr_t)__ferry_device.heap + sizeof(struct ferry_heap)) + number - 1;
}

INLINE uint32_t own_shard(void) {
  return (gpu_team() * gpu_threads() + gpu_thread()) % FERRY_HEAP_SHARDS;
}

INLINE uint64_t changed_head(uint64_t head, uint32_t number) {
  return ((head >> 32) + 1) << 32 | number;
}

static struct block *pop(uint32_t size_class, uint32_t shard) {
  uint64_t *list = &__ferry_device.heap->free_lists[size_class][shard];
  uint64_t head = gpu_load(list, SCOPE_DEVICE);
  while ((uint32_t)head) {
    gpu_fence(SCOPE_DEVICE);
    struct block *block = block_at(head);
    uint32_t next = gpu_load(&block->next, SCOPE_DEVICE);
    if (gpu_compare_exchange(list, &head, changed_head(head, next), SCOPE_DEVICE))
      return block;
  }
  return NULL;
}

static void push(struct block *block) {
  uint64_t *list = &__ferry_device.heap->free_lists[block->size_class][own_shard()];
  uint32_t number = block - block_at(1) + 1;
  uint64_t head = gpu_load(list, SCOPE_DEVICE);
  do {
    gpu_store(&block->next, (uint32_t)head, SCOPE_DEVICE);
    gpu_fence(SCOPE_DEVICE);
  } while (!gpu_compare_exchange(list, &head, changed_head(head, number), SCOPE_DEVICE));
}

// The count is never wound back after a failure, as others may have added to it since. Looking
// first keeps a request that cannot fit from spoiling what is left.
static struct block *cut(uint32_t size_class) {
  uint64_t *used = &__ferry_device.heap->used_units;
  uint64_t units = 1ull << size_class;
  if (gpu_load(used, SCOPE_DEVICE) + units > __ferry_device.heap_units)
    return NULL;
  uint64_t first = gpu_fetch_add(used, units, SCOPE_DEVICE);
  if (first + units > __ferry_device.heap_units)
    return NULL;
  struct block *block = block_at(first + 1);
  block->size_class = size_class;
  return block;
}

// The last resort: any thread's free block that is large enough.
static struct block *scavenge(uint32_t size_class) {
  for (; size_class < FERRY_HEAP_CLASSES; size_class++)
    for (uint32_t i = 0; i < FERRY_HEAP_SHARDS; i++) {
      struct block *block = pop(size_class, (own_shard() + i) % FERRY_HEAP_SHARDS);
      if (block)
        return block;
    }
  return NULL;
}

__attribute__((noinline)) void *__ferry_heap_allocate(size_t size, uint32_t owners) {
  forbid_guarding();
  if (size / FERRY_HEAP_UNIT >= __ferry_device.heap_units) {
    __ferry_heap_in_use = 1;
    return NULL;
  }
  uint64_t payload_units = (max(size, 1) + FERRY_HEAP_UNIT - 1) / FERRY_HEAP_UNIT;
  uint32_t size_class = 64 - __builtin_clzll(payload_units);
  if (size_class >= FERRY_HEAP_CLASSES)
    return NULL;

  struct block *block = pop(size_class, own_shard()) ?: cut(size_class) ?: scavenge(size_class);
  if (!block)
    return NULL;
  block->owners = owners;
  block->lead = 0;
  return block + 1;
}

void *__ferry_heap_allocate_aligned(size_t alignment, size_t size) {
  size_t slack = alignment > FERRY_HEAP_UNIT ? alignment - FERRY_HEAP_UNIT : 0;
  struct block *start = __ferry_heap_allocate(__builtin_elementwise_add_sat(size, slack), 1);
  if (!start || !slack)
    return start;
  struct block *aligned = __builtin_align_up(start, alignment);
  aligned[-1].lead = aligned - start;
  return aligned;
}

INLINE struct block *block_of(void *pointer) {
  struct block *before = (struct block *)pointer - 1;
  return before - before->lead;
}

size_t __ferry_heap_room(void *pointer) {
  struct block *block = block_of(pointer);
  return (char *)(block + (1ull << block->size_class)) - (char *)pointer;
}

__attribute__((noinline)) void __ferry_heap_free(void *pointer) {
  forbid_guarding();
  struct block *block = block_of(pointer);
  gpu_fence(SCOPE_DEVICE);
  if (gpu_fetch_add(&block->owners, -1, SCOPE_DEVICE) == 1)
    push(block);
}
