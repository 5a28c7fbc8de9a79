// Clang's reduction callbacks move an array or a struct in the widest pieces that fit, and take
// those to be aligned. The private copies are only as aligned as their elements.
#include "jit/values.h"
#include "plugin.h"

enum { WIDEST_PIECE = 8 };

static bool has_private_copies(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (call, function)
    if (starts_with(callee_name(call), "__kmpc_nvptx_") ||
        starts_with(callee_name(call), "__kmpc_shuffle_"))
      return true;
  return false;
}

void align_private_copies(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (!has_private_copies(function))
      continue;
    FOR_EACH_INSTRUCTION (local, function) {
      LLVMTypeKind kind = LLVMIsAAllocaInst(local) ? LLVMGetTypeKind(LLVMGetAllocatedType(local))
                                                   : LLVMVoidTypeKind;
      if (kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind)
        LLVMSetAlignment(local, MAX(LLVMGetAlignment(local), WIDEST_PIECE));
    }
  }
}
