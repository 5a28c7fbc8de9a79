// RUN: %compile-c++ -Wno-openmp-mapping && %t
// Clang translates no function pointer in mapped data, so a program looks it up itself.
#include "offload.h"

#pragma omp begin declare target device_type(nohost)
extern "C" void *__llvm_omp_indirect_call_lookup(void *address);
#pragma omp end declare target

#pragma omp begin declare target indirect
int doubled(int x) { return omp_is_initial_device() ? -1 : 2 * x; }
int squared(int x) { return omp_is_initial_device() ? -1 : x * x; }
int negated(int x) { return omp_is_initial_device() ? -1 : -x; }
#pragma omp end declare target

#pragma omp begin declare target
template <class T> T on_device(T address) {
#if defined(__NVPTX__) || defined(__AMDGPU__)
  address = reinterpret_cast<T>(__llvm_omp_indirect_call_lookup(reinterpret_cast<void *>(address)));
#endif
  return address;
}
#pragma omp end declare target

struct Shape {
  virtual int corners() const { return 0; }
  virtual int area() const { return 0; }
};
struct Square : Shape {
  int side = 5;
  int corners() const override { return 4; }
  int area() const override { return omp_is_initial_device() ? -1 : side * side; }
};

int main() {
  struct {
    int (*functions[4])(int);
  } table = {{squared, negated, doubled, nullptr}};
#pragma omp target map(to : table)
  {
    DEVICE_EXPECT(on_device(table.functions[0])(7) == 49);
    DEVICE_EXPECT(on_device(table.functions[1])(7) == -7);
    DEVICE_EXPECT(on_device(on_device(table.functions[2]))(7) == 14);
    DEVICE_EXPECT(!on_device(table.functions[3]));
  }

  // The object's first word points into the host's table of virtual functions.
  Square square;
#pragma omp target map(to : square)
  {
    void *volatile *object = reinterpret_cast<void **>(&square);
    *object = on_device(*object);
    Shape *volatile shape = &square;
    DEVICE_EXPECT(shape->corners() == 4 && shape->area() == 25);
  }
  return verdict();
}
