// RUN: %compile && %t
// Thousands of list items, mapped and unmapped in random order, keep their own device copies.
#include "offload.h"

enum { ITEMS = 2000, MAX_LENGTH = 300, STEPS = 20000 };

static int items[ITEMS][MAX_LENGTH], counts[ITEMS], stamps[ITEMS];

static int length_of(int item) { return 1 + scramble(item) % MAX_LENGTH; }

static void fill(int *cells, int length, int value) {
  for (int i = 0; i < length; i++)
    cells[i] = value;
}

static void enter(int item, int stamp) {
  int *cells = items[item], length = length_of(item);
  fill(cells, length, stamp);
#pragma omp target enter data map(to : cells[0 : length])
  if (counts[item]++ == 0)
    stamps[item] = stamp;
}

static void leave(int item) {
  CASE("item %d", item);
  int *cells = items[item], length = length_of(item);
  fill(cells, length, -1);
#pragma omp target exit data map(from : cells[0 : length])
  int expected = --counts[item] == 0 ? stamps[item] : -1;
  for (int i = 0; i < length; i++)
    EXPECT_EQ(cells[i], expected);
}

int main(void) {
  for (int step = 0; step < STEPS; step++) {
    uint64_t random = scramble(scramble(step));
    int item = random % ITEMS;
    if (counts[item] == 0 || random >> 32 & 1)
      enter(item, step);
    else
      leave(item);
  }
  for (int item = 0; item < ITEMS; item++)
    while (counts[item] > 0)
      leave(item);
  return verdict();
}
