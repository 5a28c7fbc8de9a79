// RUN: %compile-c++ && %t
// use_device_ptr and use_device_addr through members and references, and on sections that do not
// start where their mapping does. What is not mapped keeps its host address.
#include "offload.h"

#include <omp.h>

enum { N = 12 };

static void *mapped(const void *host) {
  void *address = omp_get_mapped_ptr(host, omp_get_default_device());
  EXPECT(address && address != host);
  return address;
}

static int storage[N];

// NOLINTBEGIN(clang-analyzer-core.*): it takes what use_device_ptr makes for uninitialised.
struct Owner {
  int *pointer = storage, *target = storage;
  int *&reference = target;
  int count = 0, grid[3][N] = {};

  void pointers() {
#pragma omp target data use_device_ptr(pointer, reference)
    EXPECT(pointer == storage && reference == storage);
#pragma omp target data map(pointer[5 : 3]) use_device_ptr(pointer)
    EXPECT(pointer + 5 == mapped(storage + 5));
#pragma omp target data map(storage)
#pragma omp target data use_device_ptr(pointer, reference)
    EXPECT(pointer == mapped(storage) && reference == pointer);
    EXPECT(pointer == storage && reference == storage);
  }

  void addresses() {
    int *host_count = &count, *host_cell = &grid[1][4];
#pragma omp target data use_device_addr(count)
    EXPECT(&count == host_count);
    // With both clauses on one construct, Clang asks for the address of `this` instead.
#pragma omp target data map(count)
#pragma omp target data use_device_addr(count)
    EXPECT(&count == mapped(host_count));
#pragma omp target data map(grid[1][4 : 2])
#pragma omp target data use_device_addr(grid[1])
    EXPECT(&grid[1][4] == mapped(host_cell));
  }
};
// NOLINTEND(clang-analyzer-core.*)

static void sections(int *&view) {
#pragma omp target data use_device_addr(view[6 : 2])
  EXPECT(view == storage);
#pragma omp target data map(view[6 : 2])
  {
#pragma omp target data use_device_addr(view[1 : 1])
    EXPECT(view + 6 == mapped(storage + 6));
#pragma omp target data map(view) use_device_addr(view[7 : 1])
    EXPECT(view + 7 == mapped(storage + 7));
  }
#pragma omp target data map(view[2 : 8]) use_device_addr(view[4 : 1])
  EXPECT(view + 4 == mapped(storage + 4));
}

int main() {
  Owner owner;
  owner.pointers();
  owner.addresses();
  int *view = storage;
  sections(view);
  return verdict();
}
