// RUN: %compile && env FERRY_HEAP_SIZE=32M %t
// Threads get blocks of their own from the device heap, and what they free is used again.
#include "offload.h"

#include <string.h>

static void check_many_threads(void) {
  // In all this asks for many times the heap's size.
  for (int repeat = 0; repeat < 10; repeat++) {
#pragma omp target teams distribute parallel for num_teams(16)
    for (int i = 0; i < 20000; i++) {
      int count = 1 + scramble(i) % 100;
      int *cells = malloc(count * sizeof *cells);
      DEVICE_EXPECT(cells && (uintptr_t)cells % 16 == 0);
      for (int j = 0; cells && j < count; j++)
        __atomic_store_n(&cells[j], i, __ATOMIC_RELAXED);
      for (int j = 0; cells && j < count; j += 7)
        DEVICE_EXPECT(__atomic_load_n(&cells[j], __ATOMIC_RELAXED) == i);
      free(cells);
    }
  }
}

// Keeps the optimiser from removing an allocation, or assuming its alignment.
static void *used(void *volatile block) { return block; }

static void check_routines(void) {
  char *kept;
#pragma omp target map(from : kept)
  {
    void *too_large = used(malloc(1ul << 40));
    DEVICE_EXPECT(!too_large);
    free(too_large);
    kept = used(calloc(5, 2));
    DEVICE_EXPECT(kept[9] == 0);
    memcpy(kept, "a block", sizeof "a block");
  }
#pragma omp target is_device_ptr(kept)
  {
    char *grown = used(realloc(kept, 5000));
    DEVICE_EXPECT(strcmp(grown, "a block") == 0 && strlen(grown) == 7);
    free(grown);

    omp_alloctrait_t trait = {omp_atk_alignment, 512};
    omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, 1, &trait);
    char *block = used(omp_calloc(3, 100, allocator));
    DEVICE_EXPECT((uintptr_t)block % 512 == 0 && block[299] == 0);
    block[299] = 42;
    block = used(omp_realloc(block, 9000, allocator, allocator));
    DEVICE_EXPECT((uintptr_t)block % 512 == 0 && block[299] == 42);
    omp_free(block, allocator);
    omp_destroy_allocator(allocator);
    block = used(omp_aligned_alloc(4096, 1, omp_default_mem_alloc));
    DEVICE_EXPECT((uintptr_t)block % 4096 == 0);
    omp_free(block, omp_default_mem_alloc);
  }
}

int main(void) {
  check_routines();
  check_many_threads();
  return verdict();
}
