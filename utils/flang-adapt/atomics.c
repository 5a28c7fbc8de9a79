// For an atomic operation on a complex number, Flang may give the size of a pointer instead of the
// number's, and on amdgcn it gives pointers of 32 bits.
#include "adapt.h"

enum { SIZE, OBJECT, TEMPORARY };

static uint64_t widest_access(LLVMValueRef pointer) {
  uint64_t widest = 0;
  FOR_EACH_USE (use, pointer)
    if (pointer_operand(LLVMGetUser(use)) >= 0)
      widest = MAX(widest, bytes_accessed(LLVMGetUser(use)));
  return widest;
}

void repair_atomics(struct adapter *adapter) {
  FOR_EACH_CALL (call, adapter->module, "__atomic_") {
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef arguments[count];
    LLVMPositionBuilderBefore(adapter->builder, call);
    for (unsigned i = 0; i < count; i++) {
      arguments[i] = LLVMGetOperand(call, i);
      if (LLVMGetTypeKind(LLVMTypeOf(arguments[i])) == LLVMPointerTypeKind)
        arguments[i] = LLVMBuildAddrSpaceCast(adapter->builder, arguments[i], adapter->pointer, "");
    }
    uint64_t size = MAX(LLVMConstIntGetZExtValue(LLVMGetOperand(call, SIZE)),
                        widest_access(LLVMGetOperand(call, TEMPORARY)));
    arguments[SIZE] = LLVMConstInt(adapter->i64, size, false);
    LLVMReplaceAllUsesWith(call, call_runtime(adapter->builder, name_of(LLVMGetCalledValue(call)),
                                              LLVMTypeOf(call), arguments, count));
    LLVMInstructionEraseFromParent(call);
  }
}
