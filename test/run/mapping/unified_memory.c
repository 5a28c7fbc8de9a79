// Under unified_shared_memory a kernel uses the host's memory, unless a map says `close`. Not every
// GPU can, and errors/unusable_gpu.c has the refusal.
// REQUIRES: sim || (double && gfx90a)
// RUN: %compile && env HSA_DOUBLE_TARGET=gfx90a:sramecc+:xnack+ %t
#pragma omp requires unified_shared_memory
#include "offload.h"

int entered = 1, linked = 2;
#pragma omp declare target to(entered) link(linked)

static int sum_of_globals(void) { return entered + linked++; }

struct node {
  int value;
  struct node *next;
};

int main(void) {
  int *heap = calloc(4, sizeof *heap), x = 1;
  struct node last = {5, NULL}, first = {4, &last};
  EXPECT(omp_target_is_accessible(heap, 4 * sizeof *heap, 0));
  entered = 10;
#pragma omp target map(to : x) map(present, alloc : first)
  x = heap[1] = first.next->value + sum_of_globals();
  EXPECT(x == 17 && heap[1] == 17 && linked == 3);

#pragma omp target data map(close, tofrom : heap[0 : 4], linked, first)
  {
#pragma omp target map(heap[0 : 4], linked)
    first.value = first.next->value = heap[1] = sum_of_globals();
    EXPECT(heap[1] == 17 && linked == 3 && first.value == 4 && last.value == 13);
  }
  EXPECT(heap[1] == 13 && linked == 4 && first.value == 13);
#pragma omp target map(linked)
  x = sum_of_globals();
  EXPECT_EQ(linked, 5);
  free(heap);
  return verdict();
}
