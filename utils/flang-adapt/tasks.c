// Clang's task routines take the task and return an int. Flang's return nothing, and take the task
// only if it has shared variables. An NVIDIA GPU traps on a call through a pointer of another type.
#include "adapt.h"

void adapt_task_routines(struct adapter *adapter) {
  enum { ROUTINE = 5 };
  FOR_EACH_CALL (call, adapter->module, "__kmpc_omp_task_alloc") {
    LLVMValueRef routine = LLVMGetOperand(call, ROUTINE);
    LLVMValueRef entry = start_function(adapter, routine, "_entry", adapter->i32,
                                        (LLVMTypeRef[]){adapter->i32, adapter->pointer}, 2);
    build_call(adapter, routine, (LLVMValueRef[]){LLVMGetParam(entry, 0), LLVMGetParam(entry, 1)});
    LLVMBuildRet(adapter->builder, LLVMConstNull(adapter->i32));
    LLVMSetOperand(call, ROUTINE, entry);
  }
}
