// What a lambda has captured points to device memory inside the region, and not after it.
// RUN: %compile-c++ && %t
#include "offload.h"

enum { N = 16 };

template <class Body> static void for_all(Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    body(i);
}

template <class Body> static void for_all_mapped(Body &body) {
#pragma omp target teams distribute parallel for map(tofrom : body)
  for (int i = 0; i < N; i++)
    body(i);
}

struct Scaler {
  int factor, *data;

  void run() {
#pragma omp target data map(to : this[0 : 1]) map(data[0 : N])
    for_all([this](int i) { data[i] *= factor; });
  }
};

int main() {
  int a[N] = {}, b[N] = {}, *p = a, *q = b, offset = 3;
  auto by_value = [=](int i) { p[i] += i + offset; };
  auto by_reference = [&b, &offset](int i) { b[i] += offset; };
#pragma omp target data map(a, b) map(to : offset)
  {
    offset = 100;
    for_all(by_value);
    for_all_mapped(by_value);
    for_all(by_reference);
    for_all([=](int i) { q[i] += p[i]; });
    EXPECT(a[1] == 0 && b[1] == 0);
  }
  for (int i = 0; i < N; i++)
    EXPECT(a[i] == 2 * (i + 3) && b[i] == a[i] + 3);
  by_value(0);
  EXPECT_EQ(a[0], 9);

  Scaler scaler = {2, a};
  scaler.run();
  EXPECT(a[0] == 18 && scaler.data == a);
  return verdict();
}
