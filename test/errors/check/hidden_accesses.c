// The checker sees accesses that are no plain load or store, or that look like a bit-field's.
// REQUIRES: sim, O0
// RUN: %compile -g -lm && not %t 2>&1 | %findings
#include "errors.h"

#include <math.h>

struct row {
  long values[6];
};

static long first_of(struct row row) { return row.values[0]; }

int main(void) {
  struct row rows[2] = {0};
  int exponents[2] = {0}, flags = 0, one = 1;
#pragma omp target map(rows[0 : 1])
  // CHECK: error: hidden_accesses.c:[[#@LINE+1]]: read past the end of 'rows[0:1]'
  first_of(rows[one]);
#pragma omp target map(exponents[0 : 1])
  // CHECK: error: hidden_accesses.c:[[#@LINE+1]]: write past the end of 'exponents[0:1]'
  frexp(one, &exponents[one]);
#pragma omp target map(from : flags)
  // CHECK: error: hidden_accesses.c:[[#@LINE+1]]: read of 'flags', which has no value
  flags |= 1;
  // CHECK: the checker found 3 errors and 0 warnings
  return verdict();
}
