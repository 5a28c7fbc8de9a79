// A deep copy, there and back, of many small structs.
#include "program.h"

void job_mapper(struct bench *b) {
  struct record *records = make_records(b);
  adopt_records(b->n, records);
  while (bench_repeat(b))
    increment_records();
  check_and_free_records(b, records);
}
