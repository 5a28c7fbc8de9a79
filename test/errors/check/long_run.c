// What has been unmapped costs the checker little memory, also beside many live mappings.
// REQUIRES: sim, O2, nvptx
// RUN: %compile && %t 2>&1 | %findings
// CHECK: the checker found 0 errors and 0 warnings
#include "errors.h"

#include <sys/resource.h>

enum { LIVE = 300, ROUNDS = 200, BYTES = 1 << 20 };

static long peak_bytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

int main(void) {
  static char small[LIVE][16], large[BYTES];
  for (int i = 0; i < LIVE; i++) {
#pragma omp target enter data map(to : small[i][0 : 16])
  }
  long before = peak_bytes();
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target data map(to : large)
    ;
  }
  EXPECT(peak_bytes() - before < (long)ROUNDS / 4 * BYTES);
  for (int i = 0; i < LIVE; i++) {
#pragma omp target exit data map(release : small[i][0 : 16])
  }
  return verdict();
}
