// Reduce-copy for callers that have checked their arguments.
#ifndef FERRY_REDUCE_COPY_H
#define FERRY_REDUCE_COPY_H

#include <ferry/reduce.h>

// `arrays` has the destinations, and then the sources.
void __ferry_reduce_copy(char *const *arrays, size_t destinations, size_t sources, size_t bytes,
                         enum ferry_type type, enum ferry_reduction reduction, int unroll,
                         int device);

// The table behind ferry_reduce_copy_unroll.
int __ferry_unroll_for(const char *target, int processors);

#endif
