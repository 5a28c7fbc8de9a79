// What the communication benchmarks share. Each prints its rows as it goes.
#ifndef FERRY_BENCH_TIMING_H
#define FERRY_BENCH_TIMING_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMINGS = 5 };

static inline void check(int holds, const char *what) {
  if (holds)
    return;
  fprintf(stderr, "wrong: %s\n", what);
  exit(EXIT_FAILURE);
}

static inline int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Runs the statement once to warm up, and prints the median time of one of its `count` steps.
#define TIME(name, count, ...)                                                                     \
  do {                                                                                             \
    double times[1 + TIMINGS];                                                                     \
    for (int timing = 0; timing <= TIMINGS; timing++) {                                            \
      double start = omp_get_wtime();                                                              \
      __VA_ARGS__;                                                                                 \
      times[timing] = (omp_get_wtime() - start) / (double)(count);                                 \
    }                                                                                              \
    qsort(times + 1, TIMINGS, sizeof *times, compare_times);                                       \
    double median = times[1 + TIMINGS / 2];                                                        \
    printf("%-58s %10.3f us %10.3f M/s\n", name, median * 1e6, 1e-6 / median);                     \
    fflush(stdout);                                                                                \
  } while (0)

// The first argument divides all counts, for a rehearsal on the simulator.
static inline long scaled(long count, int argc, char **argv) {
  return 1 + (count - 1) / (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
}

#endif
