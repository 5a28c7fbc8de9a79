// The job that primitives.c and its CUDA twin share. Each thread starts with an x near 1, and its
// every step is x = primitive(x) / count, where so many threads have gone into the primitive's
// result.
#ifndef FERRY_BENCH_PRIMITIVES_H
#define FERRY_BENCH_PRIMITIVES_H

#include "timing.h"

enum { TEAMS = 2048, THREADS = 256, STEPS = 1000 };

// X(name, count)
#define PRIMITIVES(X)                                                                              \
  X(shuffle, 1)                                                                                    \
  X(warp_reduce, WARP)                                                                             \
  X(warp_scan, 1 + thread % WARP)                                                                  \
  X(team_reduce, THREADS)                                                                          \
  X(team_scan, 1 + thread)

#define TAKE_STEPS(name, count, steps, is_wrong)                                                   \
  float x = 1 + (float)thread / 65536, scale = 1.0f / (float)(count);                              \
  for (long step = 0; step < (steps); step++)                                                      \
    x = name(x) * scale;                                                                           \
  if (!(x > 0.99f && x < 1.01f))                                                                   \
  (is_wrong) = 1

#endif
