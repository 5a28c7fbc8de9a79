// RUN: %compile && %t
// A section that starts past its base is indexed on the device as it is on the host, and a pointer
// with no map clause finds the storage that it points into.
#include "Inputs/probe.h"

enum { N = 100 };

static void check_offset(int *p) {
#pragma omp target map(p[40 : 10])
  for (int i = 40; i < 50; i++)
    p[i] += 1000;
  for (int i = 0; i < N; i++)
    EXPECT_EQ(p[i], i >= 40 && i < 50 ? 1000 + i : i);
}

static void check_lookup(int *p) {
#pragma omp target data map(p[10 : 20])
  {
    EXPECT(is_mapped(&p[10]) && is_mapped(&p[29]) && !is_mapped(&p[31]));
    int *middle = &p[20];
#pragma omp target
    middle[-10] = middle[9];
#pragma omp target map(middle[0 : 0])
    middle[0] = -1;
    EXPECT_EQ(p[10], 10);
  }
  EXPECT(p[10] == 29 && p[20] == -1);
}

static void check_neighbours(int *left) {
  int *middle = left + 10, *right = left + 20;
#pragma omp target data map(to : left[0 : 10], right[0 : 10])
  {
#pragma omp target data map(to : middle[0 : 10])
    for (int i = 0; i < 30; i++)
      EXPECT_EQ(device_value(&left[i]), i);
    EXPECT(is_mapped(&left[9]) && !is_mapped(&middle[1]) && is_mapped(right));
  }
}

// One construct may reach the same storage through two names.
static void check_aliases(int *p) {
  int *alias = &p[5];
#pragma omp target map(p[0 : N])
  alias[0] = p[6] + alias[2];
  EXPECT_EQ(p[5], 13);
}

static void check_rows(void) {
  int grid[6][5] = {0};
#pragma omp target map(grid[2 : 3][0 : 5])
  grid[2][0] = grid[4][4] = 1;
  for (int row = 0; row < 6; row++)
    for (int column = 0; column < 5; column++)
      EXPECT_EQ(grid[row][column], (row == 2 && column == 0) || (row == 4 && column == 4));
}

static void check_null(int *null, int length) {
#pragma omp target map(null[0 : length])
  DEVICE_EXPECT(null == NULL);
}

int main(void) {
  void (*const checks[])(int *) = {check_offset, check_lookup, check_neighbours, check_aliases};
  for (int c = 0; c < COUNT(checks); c++) {
    int a[N];
    for (int i = 0; i < N; i++)
      a[i] = i;
    checks[c](a);
  }
  check_rows();
  check_null(NULL, 0);
  return verdict();
}
