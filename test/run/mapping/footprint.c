// UNSUPPORTED: checked, sanitizer
// RUN: %compile && %t
// A mapping takes less than 256 bytes of the host's heap, also once most of the others have gone.
#include "offload.h"

#include <malloc.h>

enum { MAPPINGS = 200000, MOST_BYTES = 256, ONE_IN = 4 };

static size_t heap_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(void) {
  static double cells[MAPPINGS];
  int device = omp_get_default_device();
  EXPECT(!omp_target_is_present(cells, device));
  size_t before = heap_in_use();
  for (double *cell = cells; cell < cells + MAPPINGS; cell++) {
#pragma omp target enter data map(alloc : cell[0 : 1])
  }
  EXPECT(heap_in_use() - before < MAPPINGS * MOST_BYTES);

  for (int i = 0; i < MAPPINGS; i++) {
    double *cell = &cells[i];
#pragma omp target exit data map(delete : cell[0 : 1]) if (i % ONE_IN)
  }
  EXPECT(heap_in_use() - before < MAPPINGS / ONE_IN * MOST_BYTES);
  for (int i = 0; i < MAPPINGS; i++)
    EXPECT_EQ(omp_target_is_present(&cells[i], device), i % ONE_IN == 0);
  return verdict();
}
