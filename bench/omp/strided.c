// Updates of a section with a stride, which GCC 12 cannot compile.
#include "program.h"

// The even elements go to the device and come back. The odd ones must stay as they are there.
void job_strided(struct bench *b) {
  size_t n = b->n, last = (n - 1) / 2 * 2;
  double *x = resident_doubles(SERIES_X, n);
  for (size_t i = 0; i < n; i++)
    x[i] = i % 2 ? POISON : x_at(b, i);
  while (bench_repeat(b)) {
    update_even_to(n, x);
    x[last] = POISON;
    update_even_from(n, x);
    bench_expect(b, "the last even element", x[last], x_at(b, last));
  }
  check_resident(b, x, sizeof *x, n, x_at);
  release(x);
}
