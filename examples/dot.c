// A dot product on the device, checked against the host's.
// usage: utils/run examples/dot.c [LENGTH]
#include <ferry.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static double device_dot(const double *x, const double *y, long n) {
  double dot = 0;
#pragma omp target teams distribute parallel for map(to : x[0 : n], y[0 : n]) reduction(+ : dot)
  for (long i = 0; i < n; i++)
    dot += x[i] * y[i];
  return dot;
}

static const char *device_name(void) {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host ? "host" : ferry_device_name(omp_get_default_device());
}

int main(int argc, char **argv) {
  char *rest = "";
  long n = argc > 1 ? strtol(argv[1], &rest, 10) : 1 << 20;
  double *x = n > 0 && !*rest ? calloc(n, 2 * sizeof *x) : NULL;
  if (!x) {
    fprintf(stderr, "dot: the length must be a positive number that fits in memory\n");
    return 2;
  }
  double *y = x + n;

  // Small whole numbers add up exactly in any order, so the two results must be equal.
  double expected = 0;
  for (long i = 0; i < n; i++) {
    x[i] = i % 7;
    y[i] = i % 11;
    expected += x[i] * y[i];
  }

  double dot = device_dot(x, y, n);
  printf("dot product of %ld elements: %.0f (%s)\n", n, dot, dot == expected ? "correct" : "WRONG");
  printf("device: %s\n", device_name());
  free(x);
  return dot != expected;
}
