// Kernels with no OpenMP runtime around them. Teams are short here, so its start would count.
#ifndef FERRY_REDUCE_KERNEL_H
#define FERRY_REDUCE_KERNEL_H

#include "pack.h"

#include <omp.h>
#include <ompx.h>

// Runs the statement that follows in each thread of `count` teams. A launch has so many teams
// at most, as an AMD GPU counts their threads in 32 bits.
enum { MOST_TEAMS = 1 << 22 };
#define FOR_EACH_THREAD(count, threads, ...)                                                       \
  for (size_t first_team = 0; first_team < (count); first_team += MOST_TEAMS)                      \
  PRAGMA(omp target teams ompx_bare num_teams(MIN((count) - first_team, MOST_TEAMS))               \
             thread_limit(threads) __VA_ARGS__)
#define THIS_TEAM (first_team + ompx_block_id_x())

#endif
