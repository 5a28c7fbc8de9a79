// RUN: %compile-c++ && %t
// Calls through the host's pointers in mapped data reach the device's functions.
#include "offload.h"

#pragma clang diagnostic ignored "-Wopenmp-mapping"

#pragma omp begin declare target device_type(nohost)
extern "C" void *__llvm_omp_indirect_call_lookup(void *address);
#pragma omp end declare target

#pragma omp begin declare target indirect
int doubled(int x) { return omp_is_initial_device() ? -1 : 2 * x; }
int squared(int x) { return omp_is_initial_device() ? -1 : x * x; }
int negated(int x) { return omp_is_initial_device() ? -1 : -x; }
#pragma omp end declare target

struct Shape {
  virtual int corners() const { return 0; }
  virtual int area() const { return 0; }
};
struct Coloured {
  virtual int colour() const { return 0; }
};
struct Square : Shape, Coloured {
  int side = 5;
  int corners() const override { return 4; }
  int area() const override { return omp_is_initial_device() ? -1 : side * side; }
  int colour() const override { return omp_is_initial_device() ? -1 : side + 1; }
};

int main() {
  struct {
    int (*functions[3])(int);
  } table = {{squared, negated, doubled}};
  int sum = 0;
#pragma omp target teams distribute parallel for map(to : table) reduction(+ : sum)
  for (int i = 0; i < 300; i++)
    sum += table.functions[i % 3](7);
  EXPECT_EQ(sum, 100 * (49 - 7 + 14));

#if defined(__NVPTX__) || defined(__AMDGPU__)
#define LOOKUP(address) __llvm_omp_indirect_call_lookup(reinterpret_cast<void *>(address))
#else
#define LOOKUP(address) reinterpret_cast<void *>(address)
#endif
#pragma omp target map(to : table)
  {
    DEVICE_EXPECT(LOOKUP(table.functions[0]) == reinterpret_cast<void *>(squared));
    DEVICE_EXPECT(LOOKUP(&table) == &table);
  }

  Square square;
#pragma omp target map(to : square)
  {
    Square own;
    own.side = 3;
    Shape *volatile shapes[] = {&square, &own};
    Coloured *volatile coloured = &square;
    DEVICE_EXPECT(shapes[0]->corners() == 4 && shapes[0]->area() == 25 && shapes[1]->area() == 9);
    DEVICE_EXPECT(coloured->colour() == 6);
  }
  return verdict();
}
