// RUN: %compile && %t
// Each map type copies in the directions that it names and in no other, and so do the defaults.
#include "Inputs/probe.h"

int main(void) {
  int to = 1, from = 2, both = 3, alloc = 4, scalar = 5, array[2] = {6, 7};
  struct {
    int tag;
    double value;
  } record = {8, 9};
#pragma omp target map(to : to) map(from : from) map(tofrom : both) map(alloc : alloc)
  {
    DEVICE_EXPECT(to == 1 && both == 3 && scalar == 5 && array[1] == 7 && record.value == 9);
    to = from = both = alloc = scalar = array[1] = record.tag = 100;
  }
  EXPECT_EQ(to, 1);
  EXPECT_EQ(from, 100);
  EXPECT_EQ(both, 100);
  EXPECT_EQ(alloc, 4);
  EXPECT_EQ(scalar, 5);
  EXPECT(array[0] == 6 && array[1] == 100);
  EXPECT(record.tag == 100 && record.value == 9);
  EXPECT(!is_mapped(&to) && !is_mapped(&from) && !is_mapped(&both) && !is_mapped(&alloc));

#pragma omp target defaultmap(tofrom : scalar)
  scalar++;
  EXPECT_EQ(scalar, 6);

  int never = 0, on_host = 0;
#pragma omp target if (never) map(to : to) map(from : on_host)
  to = on_host = omp_is_initial_device();
  EXPECT(on_host);
  return verdict();
}
