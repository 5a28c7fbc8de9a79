// glibc puts a word before each block, with the distance to the next block and three flags. A large
// block is a mapping by itself, and starts just after the start of a page. The first thread's other
// blocks follow each other from the process's first program break on.
#include "host_memory.h"
#include "support/util.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GRAIN = 16, PREVIOUS_IS_USED = 1, IS_MAPPING = 2, FLAGS = GRAIN - 1 };

static uintptr_t heap_start;

static void find_heap(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  for (char line[512]; maps && !heap_start && fgets(line, sizeof line, maps);)
    heap_start = strstr(line, "[heap]") ? strtoull(line, NULL, 16) : 0;
  if (maps)
    fclose(maps);
}

static size_t word_before(uintptr_t block) { return ((const volatile size_t *)block)[-1]; }

// Most data fails this, which spares a walk through the whole heap for each copy.
static bool may_follow_used_block(uintptr_t block, uintptr_t heap_end) {
  size_t word = word_before(block), step = word & ~FLAGS;
  return (word & FLAGS) == PREVIOUS_IS_USED && step > GRAIN && step <= heap_end - block + GRAIN;
}

// Data can look like that word, but not lie on the way from block to block.
static bool is_heap_block(uintptr_t address) {
  uintptr_t block = heap_start + GRAIN;
  for (size_t step = 1; step && block < address; block += step)
    step = MIN(word_before(block) & ~FLAGS, address);
  return block == address;
}

size_t outgrown_block_size(struct range range) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_heap);
  size_t page = getpagesize(), length = range.end - range.begin;
  uintptr_t heap_end = (uintptr_t)sbrk(0);
  bool is_in_heap = heap_start && range.begin >= heap_start + GRAIN && range.begin < heap_end;
  if (range.begin % GRAIN || (!is_in_heap && range.begin % page != GRAIN) ||
      (!is_in_heap && has_unmapped_pages((struct range){range.begin, range.begin + 1})))
    return 0;
  size_t word = word_before(range.begin), step = word & ~FLAGS;
  size_t size = step - (is_in_heap ? sizeof word : GRAIN);
  if (!step || size >= length)
    return 0;
  if (!is_in_heap)
    return word % page == IS_MAPPING && !word_before(range.begin - sizeof word) ? size : 0;
  return step <= heap_end - range.begin && may_follow_used_block(range.begin + step, heap_end) &&
                 is_heap_block(range.begin)
             ? size
             : 0;
}

bool has_unmapped_pages(struct range range) {
  uintptr_t first = range.begin / getpagesize() * getpagesize();
  return msync((void *)first, range.end - first, MS_ASYNC) != 0 && errno == ENOMEM;
}
