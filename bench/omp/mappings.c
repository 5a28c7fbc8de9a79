// What a launch and a look-up cost while many mappings are live. Each goes to one picked at random.
#include "program.h"

#include <malloc.h>

// Cells are this many doubles apart, so that there is a gap between any two.
enum { SPACING = 2 };

static size_t host_bytes_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

static double *map_cells(const struct bench *b) {
  enum { ENOUGH_TO_MEASURE = 100000 };
  double *cells = bench_alloc(b->n * SPACING * sizeof(double));
  size_t before = host_bytes_in_use();
  for (double *cell = cells; cell < cells + b->n * SPACING; cell += SPACING) {
#pragma omp target enter data map(alloc : cell[0 : 1])
  }
  if (b->n >= ENOUGH_TO_MEASURE)
    fprintf(stderr, "a mapping takes %zu bytes of the host's heap\n",
            (host_bytes_in_use() - before) / b->n);
  return cells;
}

static void release_cells(const struct bench *b, double *cells) {
  for (double *cell = cells; cell < cells + b->n * SPACING; cell += SPACING) {
#pragma omp target exit data map(delete : cell[0 : 1])
  }
  free(cells);
}

// One of so many cells, which are spread over all.
static double *pick(const struct bench *b, double *cells, size_t choices, uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1;
  return cells + ((*seed >> 32) * choices >> 32) * (b->n / choices) * SPACING;
}

void job_launch_among(struct bench *b) {
  double *cells = map_cells(b), *cell = cells;
  uint64_t seed = 1;
  while (bench_repeat(b)) {
    double value = b->stamp;
    cell = pick(b, cells, b->n, &seed);
#pragma omp target map(tofrom : cell[0 : 1])
    *cell = value;
  }
  bench_expect(b, "the host's cell", *cell, 0);
#pragma omp target update from(cell[0 : 1])
  bench_expect(b, "the device's cell", *cell, b->stamp);
  release_cells(b, cells);
}

// Every other look-up is of the gap after a cell.
static void find(struct bench *b, size_t choices) {
  double *cells = map_cells(b);
  uint64_t seed = 1;
  int device = omp_get_default_device();
  while (bench_repeat(b)) {
    size_t right = 0;
    for (size_t i = 0; i < b->width; i++)
      right +=
          omp_target_is_present(pick(b, cells, choices, &seed) + i % 2, device) == (i % 2 == 0);
    bench_expect(b, "the count of right answers", right, b->width);
  }
  release_cells(b, cells);
}

void job_find_among(struct bench *b) { find(b, b->n); }
void job_refind_among(struct bench *b) { find(b, b->n < 10 ? b->n : 10); }
