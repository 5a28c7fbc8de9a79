// The clauses that deal in device addresses, defaultmap, and `declare target link`.
// RUN: %compile && %t
#include "Inputs/probe.h"

enum { N = 8 };

int linked[N], *global_pointer;
#pragma omp declare target link(linked) to(global_pointer)

static void add_to_linked(int amount) { linked[3] += amount; }

static void declare_target(void) {
  CASE("link");
  EXPECT(!omp_target_is_present(linked, 0));
  for (int round = 1; round <= 2; round++) {
#pragma omp target map(linked)
    add_to_linked(5);
    EXPECT_EQ(linked[3], 5 * round);
  }
#pragma omp target data map(linked[2 : 3])
  {
#pragma omp target map(linked[3 : 1])
    add_to_linked(1);
    EXPECT_EQ(linked[3], 10);
  }
  EXPECT_EQ(linked[3], 11);

  CASE("global pointer");
  int a[N] = {0};
  global_pointer = a;
#pragma omp target data map(global_pointer[0 : N])
#pragma omp target
  global_pointer[4] = 4;
  EXPECT(a[4] == 4 && global_pointer == a);
}

static void device_addresses(void) {
  CASE("device addresses");
  int a[N] = {0}, x = 1, other = 0, *p = a, *absent = &other;
#pragma omp target data map(a, x)
  {
    int *device_a = omp_get_mapped_ptr(a, 0), *device_x = omp_get_mapped_ptr(&x, 0);
#pragma omp target data use_device_ptr(p, absent)
    {
      EXPECT(p == device_a && absent == &other);
#pragma omp target is_device_ptr(p)
      p[1] = 11;
    }
#pragma omp target data use_device_addr(x, a)
    {
      EXPECT(&x == device_x && a == device_a);
#pragma omp target has_device_addr(x, a)
      a[2] = ++x;
    }
#pragma omp target data use_device_addr(p[2 : 3])
    EXPECT(&p[2] == device_a + 2);
    EXPECT(p == a && a[1] == 0 && x == 1);
  }
  EXPECT(a[1] == 11 && a[2] == 2 && x == 2);

#pragma omp target data map(p[4 : 2]) use_device_ptr(p)
  EXPECT(p + 4 == omp_get_mapped_ptr(a + 4, 0));
  EXPECT(!omp_target_is_present(a + 4, 0));
}

static void default_maps(void) {
  CASE("defaultmap");
  int x = 1, a[N] = {1};
#pragma omp target defaultmap(tofrom : scalar) defaultmap(firstprivate : aggregate)
  x += a[0]++;
  EXPECT(x == 2 && a[0] == 1);
#pragma omp target defaultmap(from : scalar) defaultmap(to : aggregate)
  x = 4 + a[0]++;
  EXPECT(x == 5 && a[0] == 1);
#pragma omp target data map(close, tofrom : x, a)
#pragma omp target defaultmap(present)
  a[0] = x++;
  EXPECT(x == 6 && a[0] == 5);
}

static void parts_before_their_whole(void) {
  CASE("parts before their whole");
  int a[N] = {1, 2}, *low = a + 2, *high = a + 5, *all = a;
#pragma omp target map(from : low[0 : 1], high[0 : 1]) map(to : all[0 : N])
  {
    low[0] = high[0] = 7;
    high[0] += all[1]++ + all[2];
  }
  EXPECT(a[1] == 2 && a[2] == 7 && a[5] == 16 && !omp_target_is_present(low, 0));
}

int main(void) {
  parts_before_their_whole();
  declare_target();
  device_addresses();
  default_maps();
  return verdict();
}
