// The default device of a program that has chosen none is its rank's.
#ifndef FERRY_DEFAULT_DEVICE_H
#define FERRY_DEFAULT_DEVICE_H

#include "core/abi.h"

#include <omp.h>

// The number that Clang passes for a construct, which may have no `device` clause.
static inline int64_t number_or_default(int64_t number) {
  return number == DEFAULT_DEVICE ? omp_get_default_device() : number;
}

// libomp passes allocators its own record of the default device.
int device_from_libomp(int number);

#endif
