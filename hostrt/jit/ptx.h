// Bitcode to PTX, for -fopenmp-target-jit. It needs libLLVM, so it is a library of its own.
#ifndef FERRY_JIT_PTX_H
#define FERRY_JIT_PTX_H

#include "core/image.h"

#define PTX_LIBRARY "libferry-ptx.so"
#define PTX_SYMBOL "ferry_emit_ptx"

// The caller frees the text.
typedef struct status emit_ptx_fn(struct bytes bitcode, char **ptx);

#endif
