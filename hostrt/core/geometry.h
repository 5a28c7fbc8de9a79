// How many teams and threads a kernel gets.
#ifndef FERRY_GEOMETRY_H
#define FERRY_GEOMETRY_H

#include "module.h"

struct geometry {
  struct grid grid;
  uint32_t thread_limit; // the threads that a parallel region can have
  bool is_ours;          // the program has not chosen the number of teams
  bool is_long;          // its loop does not fit the device all at once
  uint64_t room;         // the threads that it could keep busy
};

// Depends only on the kernel, its clauses, its trip count and the device, so that a repeated
// reduction adds in the same order.
struct geometry choose_geometry(struct kernel *kernel, const struct kernel_arguments *arguments);

#endif
