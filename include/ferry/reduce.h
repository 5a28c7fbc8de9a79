// The arithmetic under collectives, on arrays of half, bfloat16, float or double. Link with
// -lferry-reduce. docs/collectives.md has the details.
//
// Arrays are the device's, or any memory for the initial device, and are aligned to their elements.
// One that is written may be the very same as one that is read, but may not overlap it otherwise.
#ifndef FERRY_REDUCE_H
#define FERRY_REDUCE_H

#include <ferry.h>

#ifdef __cplusplus
extern "C" {
#endif

// Combines the sources element by element, in their order, and writes the result to each
// destination. The two lists themselves are in host memory. Sums of 16-bit types are made in float.
enum ferry_status ferry_reduce_copy(void *const *destinations, size_t destination_count,
                                    const void *const *sources, size_t source_count, size_t count,
                                    enum ferry_type type, enum ferry_reduction reduction,
                                    int device);

// The packs of 16 bytes that a thread of ferry_reduce_copy takes from each source on this device.
// 0 if there is no such device.
int ferry_reduce_copy_unroll(int device);

// ferry_reduce_copy with 1, 2 or 4 instead. It changes only the speed.
enum ferry_status ferry_reduce_copy_unrolled(void *const *destinations, size_t destination_count,
                                             const void *const *sources, size_t source_count,
                                             size_t count, enum ferry_type type,
                                             enum ferry_reduction reduction, int unroll,
                                             int device);

// result = (1 - a.b / 2a.a) a + (1 - a.b / 2b.b) b, for each layer by itself. The layers lie one
// after the other, and `lengths`, in host memory, has the number of elements of each.
enum ferry_status ferry_adasum_pair(void *result, const void *a, const void *b,
                                    const size_t *lengths, size_t layers, enum ferry_type type,
                                    int device);

#ifdef __cplusplus
}
#endif

#endif
