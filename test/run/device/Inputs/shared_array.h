// Has a parallel region fill an array of the sequential part, which Clang must then globalize.
#pragma once

#include "offload.h"

static inline uint64_t value_of(int team, int i) { return scramble((uint64_t)team << 32 | i); }

static inline uint64_t expected_sum(int team, int n) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += value_of(team, i);
  return sum;
}

static inline uint64_t fill_and_sum(uint64_t *cells, int n, int team) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    cells[i] = value_of(team, i);
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += cells[i];
  return sum;
}
