// RUN: %compile -fopenmp-version=60 && %t
// Clauses that name the same storage through different pointers act as one, in whatever order they
// are written. The compiler cannot see that they are related, so it is up to the runtime.
#include "Inputs/probe.h"

enum { N = 6 };

static void allocation_beside_transfer(void) {
  int cells[N] = {[4] = 7}, *left = cells, *right = cells;
#pragma omp target map(alloc : left[0 : N]) map(tofrom : right[4 : 1])
  left[4] *= 2;
  EXPECT_EQ(cells[4], 14);
#pragma omp target map(from : left[4 : 1]) map(alloc : cells) map(to : right[3 : 2])
  cells[4] *= 2;
  EXPECT_EQ(cells[4], 28);
  EXPECT(!is_mapped(cells));
}

static void hold_twice(int *cells, int value) {
#pragma omp target enter data map(alloc : cells[0 : N])
#pragma omp target enter data map(alloc : cells[0 : N])
  set_device_value(&cells[2], value);
}

// The count reaches zero through one clause, and the data comes back through another.
static void deletion_beside_transfer(void) {
  int cells[N] = {0}, *left = cells, *right = cells;
  hold_twice(cells, 1);
#pragma omp target exit data map(from : left[2 : 1]) map(delete : right[ : ])
  EXPECT(cells[2] == 1 && !is_mapped(cells));
  hold_twice(cells, 2);
#pragma omp target exit data map(delete : left[5 : 1]) map(from : right[2 : 1])
  EXPECT(cells[2] == 2 && !is_mapped(cells));
  hold_twice(cells, 3);
#pragma omp target exit data map(release : left[0 : N]) map(from : right[0 : N])
  EXPECT(cells[2] == 2 && is_mapped(cells));
#pragma omp target exit data map(release : left[0 : N]) map(from : right[0 : N])
  EXPECT(cells[2] == 3 && !is_mapped(cells));
}

static void host_pointer_that_moved_on(void) {
  int cells[N] = {0};
  struct {
    int *cursor, tag;
  } reader = {cells, 0};
#pragma omp target enter data map(to : reader, reader.cursor[0 : N])
  reader.cursor += 3;
  set_device_value(&reader.tag, 9);
#pragma omp target exit data map(from : reader) map(release : cells)
  EXPECT(reader.cursor == cells + 3 && reader.tag == 9);
}

int main(void) {
  allocation_beside_transfer();
  deletion_beside_transfer();
  host_pointer_that_moved_on();
  return verdict();
}
