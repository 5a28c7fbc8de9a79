// Members, attached pointers and user-defined mappers.
// RUN: %compile && %t
#include "Inputs/probe.h"

enum { N = 6 };

struct record {
  int first[N], second, third[N];
  int *pointer;
};

static bool is_present(const void *host) { return omp_target_is_present(host, 0); }

static void members(void) {
  CASE("members");
  struct record r = {{1}, 2, {3, 4, 5, 6}, NULL}, *p = &r;
#pragma omp target map(to : r.second) map(tofrom : r.third[1 : 2])
  r.third[2] = r.third[1] + r.second++;
  EXPECT(r.second == 2 && r.third[2] == 6 && r.third[3] == 6);

#pragma omp target enter data map(to : p->second, p->third)
  EXPECT(!is_present(r.first) && is_present(&r.second) && !is_present(&r.pointer));
#pragma omp target map(p->third[0 : 1])
  p->third[0] = 30;
#pragma omp target
  r.second = 20;
  EXPECT(r.second == 2 && r.third[0] == 3);
#pragma omp target exit data map(from : p->second, p->third)
  EXPECT(r.second == 20 && r.third[0] == 30 && !is_present(&r.second));
}

static void attachment(void) {
  CASE("attachment");
  int a[N] = {0}, b[N] = {0};
  struct record r = {.pointer = a};
#pragma omp target map(r, r.pointer[2 : 2])
  r.second = r.pointer[3] = 7;
  EXPECT(r.pointer == a && r.second == 7 && a[3] == 7);

#pragma omp target data map(r)
  for (int round = 0; round < 2; round++) {
    int *array = r.pointer = round ? b : a;
#pragma omp target enter data map(to : r.pointer[0 : N])
#pragma omp target update to(r)
#pragma omp target
    r.pointer[1] = 8;
#pragma omp target update from(r)
    EXPECT(r.pointer == array && array[1] == 0);
#pragma omp target exit data map(from : r.pointer[0 : N])
    EXPECT_EQ(array[1], 8);
  }
  EXPECT(r.pointer == b);

  int *rows[] = {a, b}, **matrix = rows;
#pragma omp target data map(to : matrix[0 : 2]) map(matrix[0][0 : N], matrix[1][0 : N])
#pragma omp target
  matrix[1][5] = matrix[0][3] + 1;
  EXPECT(b[5] == 8 && rows[1] == b);
}

struct vector {
  int length, *data;
};
#pragma omp declare mapper(struct vector v) map(v, v.data[0 : v.length])
#pragma omp declare mapper(input : struct vector v) map(to : v, v.data[0 : v.length])

struct matrix {
  int unmapped[N], count;
  struct vector diagonal, *rows;
};
#pragma omp declare mapper(struct matrix m) map(m.count, m.diagonal, m.rows, m.rows[0 : m.count])

static void mappers(void) {
  CASE("array of structs");
  int data[N][N] = {{0}}, diagonal[N] = {0};
  struct vector rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = (struct vector){i, i ? data[i] : NULL};
#pragma omp target teams distribute map(rows[1 : N - 1])
  for (int i = 1; i < N; i++)
    rows[i].data[i - 1] = rows[i].length;
  for (int i = 1; i < N; i++)
    EXPECT(rows[i].data == data[i] && data[i][i - 1] == i && !is_present(data[i]));

  CASE("nested");
  struct matrix m = {{0}, N, {N, diagonal}, rows};
#pragma omp target
  for (int i = 1; i < m.count; i++)
    m.diagonal.data[i] = m.rows[i].data[i - 1]++;
  for (int i = 1; i < N; i++)
    EXPECT(diagonal[i] == i && data[i][i - 1] == i + 1 && rows[i].data == data[i]);
  EXPECT(m.rows == rows && m.diagonal.data == diagonal && !is_present(rows));

  CASE("named");
  struct vector v = {N, diagonal};
#pragma omp target map(mapper(input), tofrom : v)
  DEVICE_EXPECT(v.data[2]++ == 2);
  EXPECT_EQ(diagonal[2], 2);

  CASE("modifiers reach the components");
#pragma omp target enter data map(to : m)
#pragma omp target enter data map(to : m)
  EXPECT(!is_present(m.unmapped));
  data[3][0] = 50;
#pragma omp target update to(rows[1 : 2 : 2])
  EXPECT_EQ(device_value(data[3]), 50);
  data[3][0] = 60;
#pragma omp target map(always, present, tofrom : m)
  m.rows[3].data[0]++;
  EXPECT(data[3][0] == 61 && m.rows == rows && rows[3].data == data[3]);
#pragma omp target exit data map(delete : m)
  EXPECT(!is_present(&m.count) && !is_present(rows) && !is_present(data[3]));
}

int main(void) {
  members();
  attachment();
  mappers();
  return verdict();
}
