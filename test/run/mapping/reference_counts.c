// RUN: %compile && %t
// A list item is copied in when its reference count leaves 0, and out when it returns there.
#include "Inputs/probe.h"

static void check_structured(void) {
  int x = 1;
#pragma omp target data map(x)
  {
    x = 2;
#pragma omp target data map(x)
    {
#pragma omp target map(x)
      x += 10;
    }
    EXPECT_EQ(x, 2);
    EXPECT_EQ(device_value(&x), 11);
  }
  EXPECT_EQ(x, 11);
  EXPECT(!is_mapped(&x));
}

static void check_unstructured(void) {
  int x = 1;
  for (int count = 0; count < 3; count++) {
#pragma omp target enter data map(to : x)
    x++;
  }
  EXPECT_EQ(device_value(&x), 1);
#pragma omp target exit data map(from : x)
#pragma omp target exit data map(release : x)
  EXPECT_EQ(x, 4);
  set_device_value(&x, 50);
#pragma omp target exit data map(from : x)
  EXPECT_EQ(x, 50);
  EXPECT(!is_mapped(&x));

  x = 60;
#pragma omp target exit data map(from : x)
  EXPECT_EQ(x, 60);
}

static void check_delete(void) {
  int x = 1;
#pragma omp target enter data map(to : x)
#pragma omp target enter data map(to : x)
  set_device_value(&x, 2);
#pragma omp target exit data map(delete : x)
  EXPECT(!is_mapped(&x));
  EXPECT_EQ(x, 1);

#pragma omp target data map(x)
  {
    set_device_value(&x, 3);
#pragma omp target exit data map(delete : x)
  }
  EXPECT_EQ(x, 1);
}

static void check_enter_outlives_region(void) {
  int x = 1;
#pragma omp target data map(x)
  {
#pragma omp target enter data map(alloc : x)
    set_device_value(&x, 2);
  }
  EXPECT_EQ(x, 1);
#pragma omp target exit data map(from : x)
  EXPECT_EQ(x, 2);
}

static void check_always(void) {
  int x = 1;
#pragma omp target data map(alloc : x)
  {
#pragma omp target map(always, to : x)
    x += 10;
    EXPECT_EQ(x, 1);
#pragma omp target map(always, from : x)
    x += 100;
    EXPECT_EQ(x, 111);
    x = 5;
#pragma omp target enter data map(always, to : x)
    EXPECT_EQ(device_value(&x), 5);
    set_device_value(&x, 6);
#pragma omp target exit data map(always, from : x)
    EXPECT_EQ(x, 6);
    EXPECT(is_mapped(&x));
  }
  EXPECT(!is_mapped(&x));
}

// A part of a mapped array counts against the whole.
static void check_parts(void) {
  int a[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma omp target enter data map(to : a)
#pragma omp target enter data map(to : a[2 : 3])
#pragma omp target exit data map(release : a)
  EXPECT_EQ(device_value(&a[7]), 7);
  set_device_value(&a[3], 30);
  set_device_value(&a[7], 70);
#pragma omp target exit data map(from : a[2 : 3])
  EXPECT(a[3] == 30 && a[7] == 7);
  EXPECT(!is_mapped(a));
}

int main(void) {
  check_structured();
  check_unstructured();
  check_delete();
  check_enter_outlives_region();
  check_always();
  check_parts();
  return verdict();
}
