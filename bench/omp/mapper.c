// A deep copy, there and back, of many small structs.
#include "program.h"

#pragma omp declare mapper(struct record r) map(r, r.values[0 : r.length])

void job_mapper(struct bench *b) {
  size_t n = b->n;
  struct record *records = make_records(b);
  while (bench_repeat(b)) {
#pragma omp target teams distribute parallel for map(tofrom : records[0 : n])
    for (size_t r = 0; r < n; r++)
      for (size_t i = 0; i < records[r].length; i++)
        records[r].values[i] += 1;
  }
  check_and_free_records(b, records);
}
