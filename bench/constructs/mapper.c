#include "../problems.h"
#include "constructs.h"

#pragma omp declare mapper(struct record r) map(r, r.values[0 : r.length])

static size_t count;
static struct record *adopted;

void adopt_records(size_t n, struct record *records) {
  count = n;
  adopted = records;
}

void increment_records(void) {
  size_t n = count;
  struct record *records = adopted;
#pragma omp target teams distribute parallel for map(tofrom : records[0 : n])
  for (size_t r = 0; r < n; r++)
    for (size_t i = 0; i < records[r].length; i++)
      records[r].values[i] += 1;
}
