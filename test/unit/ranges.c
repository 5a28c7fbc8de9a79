// The range set against a model that knows the owner of every address.
// RUN: %compile-unit && %t
#include "support/ranges.h"
#include "check.h"
#include "random.h"

enum { ADDRESSES = 8192, LONGEST = 6, STEPS = 400000, PHASE = 100000 };

static struct range_set set;
static struct range starting_at[ADDRESSES];
static struct range *owner[ADDRESSES];

// The first owner that a walk from `from` meets, stopping short of `to`.
static struct range *first_owner(int from, int to, int step) {
  for (int address = from; address != to; address += step)
    if (owner[address])
      return owner[address];
  return NULL;
}

static void set_owner(struct range range, struct range *value) {
  for (uintptr_t address = range.begin; address < range.end; address++)
    owner[address] = value;
}

static struct range *checked_find(int begin, int size) {
  struct range_search found = ranges_find(&set, (struct range){begin, begin + size});
  int end = begin + (size ?: 1);
  if (first_owner(begin, end, 1)) {
    EXPECT(found.overlap == first_owner(begin, end, 1));
  } else {
    EXPECT(!found.overlap);
    EXPECT(found.below == first_owner(begin - 1, -1, -1));
    EXPECT(found.above == first_owner(end, ADDRESSES, 1));
  }
  return found.overlap;
}

int main(void) {
  for (int step = 0; step < STEPS; step++) {
    int begin = random_below(ADDRESSES - LONGEST), size = random_below(LONGEST + 1);
    CASE("step %d: %d bytes at %d", step, size, begin);
    struct range *overlap = checked_find(begin, size);
    // Phases of growth and of decay take the set from empty to crowded and back.
    bool grows = (random_below(5000) == 0) == (step / PHASE % 2);
    if (grows && !overlap && size) {
      starting_at[begin] = (struct range){begin, begin + size};
      ranges_insert(&set, &starting_at[begin]);
      set_owner(starting_at[begin], &starting_at[begin]);
    } else if (!grows && overlap) {
      ranges_remove(&set, overlap);
      set_owner(*overlap, NULL);
    }
  }
}
