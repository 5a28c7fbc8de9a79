// A byte has so few values that a team works them all out, one in each thread, and then only looks
// them up. Arithmetic on each element would take longer than the memory does.
#ifndef FERRY_ELEMENTWISE_TABLE_H
#define FERRY_ELEMENTWISE_TABLE_H

#include "walk.h"

INLINE pack look_up(pack x, const char *table, unsigned size) {
  pack result = {0};
  FOR_EACH_ELEMENT (i, pack_length(1, size))
    set_element(&result, size, i, element(load(table + element(x, 1, i) * size, size), size, 0));
  return result;
}

// The table is filled while the thread's loads are under way.
INLINE void work_by_table(struct share share, char *table, unsigned to_size, pack entry) {
  store(table + omp_get_thread_num() * to_size, to_size, entry);
#pragma omp barrier
  WORK(share, 1, to_size, x, look_up(x, table, to_size));
}

// `result` is what becomes of `x`, a pack of one byte. Each kernel has a table of its own, since
// nvlink would take room for a common one from all the program's kernels.
#define TABLE_KERNEL(name, to_size, x, result)                                                     \
  KERNEL(name, static uint64_t table[THREADS * to_size / 8] __attribute__((loader_uninitialized)); \
         PRAGMA(omp allocate(table) allocator(omp_pteam_mem_alloc));                               \
         struct share share = load_share(walk, 1, to_size); pack x = {omp_get_thread_num()};       \
         work_by_table(share, (char *)table, to_size, result))

#endif
