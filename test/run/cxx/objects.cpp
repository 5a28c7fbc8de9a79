// RUN: %compile-c++ && %t | FileCheck %s
// Global objects are constructed and destroyed on the device, and calls through pointers work
// there.
#include "offload.h"

#pragma omp begin declare target
int sequence;

struct Global {
  int place;
  Global() noexcept : place(++sequence + (omp_is_initial_device() ? 100 : 0)) {}
  ~Global() {
    if (!omp_is_initial_device())
      printf("destroyed %d\n", place);
  }
};
Global second, third;

struct Early {
  int place = ++sequence;
};
__attribute__((init_priority(200))) Early first;

struct Shape {
  virtual int corners() const = 0;
  virtual ~Shape() = default;
};
struct Triangle : Shape {
  int corners() const override { return 3; }
};
struct Square : Shape {
  int corners() const override { return 4; }
};
#pragma omp end declare target

int doubled(int x) { return omp_is_initial_device() ? -1 : 2 * x; }
#pragma omp declare target to(doubled) indirect

int main() {
#pragma omp target
  DEVICE_EXPECT(first.place == 1 && second.place == 2 && third.place == 3);

  Shape *shapes[2];
#pragma omp target map(from : shapes)
  {
    shapes[0] = new Triangle;
    shapes[1] = new Square;
  }
  int corners = 0;
#pragma omp target teams distribute parallel for reduction(+ : corners)
  for (int i = 0; i < 100; i++)
    corners += shapes[i % 2]->corners();
  EXPECT_EQ(corners, 350);

  int (*volatile chosen)(int) = doubled;
  int (*function)(int) = chosen;
#pragma omp target
  {
    DEVICE_EXPECT(function(21) == 42);
    for (Shape *shape : shapes)
      delete shape;
  }
  return verdict();
}
// CHECK: destroyed 3
// CHECK-NEXT: destroyed 2
