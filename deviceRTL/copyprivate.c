// `single copyprivate`. No thread can read another's stack, so the values pass through the heap.
#include "memory.h"
#include "sync.h"
#include "task.h"

// Assigns each variable of one list from that of another.
typedef void (*copy_fn)(void **to, void **from);

enum {
  // Clang does not say how large a variable is. No GPU gives a thread a larger stack than this.
  LARGEST_VARIABLE = (512 << 10) - FERRY_HEAP_UNIT,
  // A class's assignment operator meets no constructed object, only this many zeros.
  ZEROED_BYTES = 1024,
};

static void **TEAM_SHARED values;

static void **publish(void **list, size_t count, copy_fn copy) {
  void **copies = heap_or_fault(__ferry_heap_allocate(count * sizeof *copies, 1));
  for (size_t i = 0; i < count; i++)
    copies[i] = __gpu_is_ptr_private(list[i])
                    ? __builtin_memset(heap_or_fault(__ferry_heap_allocate(LARGEST_VARIABLE, 1)), 0,
                                       ZEROED_BYTES)
                    : list[i];
  copy(copies, list);
  return copies;
}

void __kmpc_copyprivate(ident_t *loc, int32_t gtid, size_t list_bytes, void **list, copy_fn copy,
                        int32_t is_source) {
  uint32_t threads = thread_rank(gtid).size;
  size_t count = list_bytes / sizeof *list;
  await_tasks(AWAIT_ALL);
  if (threads == 1)
    return;
  if (is_source)
    values = publish(list, count, copy);
  bool have_met = region_barrier(threads);
  void **copies = values;
  if (have_met && !is_source)
    copy(list, copies);
  region_barrier(threads);
  if (!is_source)
    return;
  for (size_t i = 0; i < count; i++)
    if (copies[i] != list[i])
      __ferry_heap_free(copies[i]);
  __ferry_heap_free((void *)copies);
}
