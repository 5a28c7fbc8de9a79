// RUN: %compile && %t
// A declare target variable has one device copy, with its own initial value, for the whole run.
#include "Inputs/probe.h"

#pragma omp declare target
int counter = 7;
int table[4] = {1, 2, 3, 4};
int zeroed[1000];
#pragma omp end declare target

int linked[3] = {5, 6, 7};
#pragma omp declare target link(linked)

static void advance(void) { counter += table[2] + zeroed[999]; }
static void double_linked(void) { linked[1] *= 2; }

int main(void) {
  counter = -1;
#pragma omp target
  advance();
#pragma omp target map(counter)
  advance();
  EXPECT_EQ(counter, -1);
  EXPECT_EQ(device_value(&counter), 13);

  table[2] = 100;
#pragma omp target update to(table[2 : 1])
#pragma omp target map(always, from : counter)
  advance();
  EXPECT_EQ(counter, 113);

  counter = 0;
#pragma omp target exit data map(delete : counter)
#pragma omp target update from(counter)
  EXPECT_EQ(counter, 113);

  EXPECT(!is_mapped(linked));
  for (int expected = 12; expected <= 24; expected *= 2) {
#pragma omp target map(linked)
    double_linked();
    EXPECT_EQ(linked[1], expected);
  }
  return verdict();
}
