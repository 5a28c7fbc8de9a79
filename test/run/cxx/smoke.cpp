// RUN: %compile-c++ && %t
// Templates, lambdas, member functions and references work in target regions.
#include "offload.h"

#include <numeric>
#include <vector>

namespace {

template <typename T, typename Function> T transform_sum(const std::vector<T> &values, Function f) {
  const T *data = values.data();
  size_t n = values.size();
  T sum = 0;
#pragma omp target teams distribute parallel for map(to : data[0 : n]) reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += f(data[i]);
  return sum;
}

struct Accumulator {
  int step;
  int total;

  void add_into(int &copy) {
#pragma omp target map(from : copy)
    copy = total += step;
  }
};

template <typename T> void check_transform_sum() {
  std::vector<T> values(1000);
  std::iota(values.begin(), values.end(), 1);
  T scale = 3;
  EXPECT_EQ(transform_sum(values, [scale](T x) { return scale * x; }), 3 * 500500);
}

} // namespace

int main() {
  check_transform_sum<int>();
  check_transform_sum<double>();

  Accumulator accumulator{4, 10};
  int copy = 0;
  accumulator.add_into(copy);
  EXPECT_EQ(accumulator.total, 14);
  EXPECT_EQ(copy, 14);
  return verdict();
}
