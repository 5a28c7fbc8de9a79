// The order of a construct's clauses does not matter, also where Clang cannot see that two items
// share storage.
// RUN: %compile && %t
#include "Inputs/probe.h"

enum { N = 8 };

// `from` counts if the storage leaves in this construct, whichever item makes it leave.
#define LEAVE(...)                                                                                 \
  do {                                                                                             \
    CASE(#__VA_ARGS__);                                                                            \
    int a[N] = {0}, *p = a, *q = a;                                                                \
    OMP(target enter data map(to : a))                                                             \
    OMP(target enter data map(to : a))                                                             \
    OMP(target)                                                                                    \
    a[2] = a[3] = 1;                                                                               \
    OMP(target exit data __VA_ARGS__)                                                              \
    EXPECT(a[2] == 1 && a[3] == 0 && !omp_target_is_present(a, 0));                                \
  } while (0)

// `to` counts if the storage is new in this construct, whichever item makes it.
#define ENTER(...)                                                                                 \
  do {                                                                                             \
    CASE(#__VA_ARGS__);                                                                            \
    int a[N] = {[2] = 5}, *p = a, *q = a;                                                          \
    OMP(target enter data __VA_ARGS__)                                                             \
    EXPECT_EQ(device_value(&a[2]), 5);                                                             \
    OMP(target exit data map(release : a))                                                         \
    EXPECT(!omp_target_is_present(a, 0));                                                          \
  } while (0)

static void whole_and_member(void) {
  CASE("a struct and its members");
  struct pair {
    int first, second;
  } far = {1, 2};
  struct {
    struct pair near, *far;
  } s = {{3, 4}, &far}, *p = &s;
#pragma omp target map(to : p[0 : 1], p->far[0 : 1]) map(tofrom : p -> far->second, p->near.first)
  {
    p->near.first += p->far->first++;
    p->far->second += p->near.second++;
  }
  EXPECT(s.near.first == 4 && s.near.second == 4 && far.first == 1 && far.second == 6);
  EXPECT(s.far == &far);
}

int main(void) {
  LEAVE(map(delete : p [0:N]) map(from : q[2]));
  LEAVE(map(from : q[2]) map(delete : p [0:N]));
  LEAVE(map(from : q[2]) map(delete : p [0:0]));
  ENTER(map(alloc : p [0:N]) map(to : q[2]));
  ENTER(map(to : q[2]) map(alloc : p [0:N]));
  whole_and_member();
  return verdict();
}
