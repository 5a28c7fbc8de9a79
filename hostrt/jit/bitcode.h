// Reading an image's bitcode, for the libraries that link libLLVM.
#ifndef FERRY_JIT_BITCODE_H
#define FERRY_JIT_BITCODE_H

#include "core/image.h"

#include <llvm-c/Core.h>

// From now on LLVM's errors go to `status`. Without that it would print them and exit.
void catch_errors(LLVMContextRef context, struct status *status);

struct status read_bitcode(LLVMContextRef context, struct bytes bitcode, LLVMModuleRef *module);

// Empty if the function has none of that name.
const char *function_attribute(LLVMValueRef function, const char *key);

#endif
