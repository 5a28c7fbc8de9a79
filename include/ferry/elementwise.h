// Unary operations and casts on device arrays: link with -lferry-elementwise -lm. Each element gets
// what <ferry/scalar.h> gives for it. See docs/elementwise.md.
#ifndef FERRY_ELEMENTWISE_H
#define FERRY_ELEMENTWISE_H

#include <ferry/scalar.h>

#ifdef __cplusplus
extern "C" {
#endif

// Arrays need only their elements' alignment. The two may be the same, if their elements are of one
// size, but may not overlap otherwise.

enum ferry_status ferry_array_unary(enum ferry_unary operation, void *destination,
                                    const void *source, enum ferry_type type, size_t count,
                                    int device);

// `saturate` matters only to the 8-bit floats.
enum ferry_status ferry_array_cast(void *destination, enum ferry_type to, const void *source,
                                   enum ferry_type from, size_t count, bool saturate, int device);

#ifdef __cplusplus
}
#endif

#endif
