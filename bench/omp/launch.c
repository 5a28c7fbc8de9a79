// The fixed cost of a target region.
#include "program.h"

void job_empty(struct bench *b) {
  while (bench_repeat(b)) {
#pragma omp target
    {
    }
  }
}
