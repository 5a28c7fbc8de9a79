// Gives the device code of Flang 22 the conventions of Clang's, before either is optimised.
#ifndef FERRY_ADAPT_H
#define FERRY_ADAPT_H

#include "jit/bitcode.h"
#include "jit/values.h"

struct adapter {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTypeRef none, pointer, i32, i64;
};

void adapt_task_routines(struct adapter *adapter);
struct status expand_loops(struct adapter *adapter);
void repair_atomics(struct adapter *adapter);
void repair_reductions(struct adapter *adapter);
void repair_complex_functions(struct adapter *adapter);
void share_regions(struct adapter *adapter);
void adapt_critical_sections(struct adapter *adapter);
void keep_only_lines(struct adapter *adapter);

// Moves the locals whose address leaves the function to memory that the whole team can reach.
void globalize_locals(struct adapter *adapter, LLVMValueRef function);

// Starts an internal function for the same GPU as `model`, and puts the builder in it.
LLVMValueRef start_function(struct adapter *adapter, LLVMValueRef model, const char *suffix,
                            LLVMTypeRef result, LLVMTypeRef *parameters, unsigned count);

// With as many of the arguments as the function takes.
LLVMValueRef build_call(struct adapter *adapter, LLVMValueRef function, LLVMValueRef *arguments);

void mark_call(struct adapter *adapter, LLVMValueRef call, const char *name);

// A variable on the stack, and its address as a generic pointer.
LLVMValueRef build_local(struct adapter *adapter, LLVMTypeRef type);

#define FOR_EACH_CALL(call, module, prefix)                                                        \
  FOR_EACH_FUNCTION (call##_caller, module)                                                        \
    FOR_EACH_INSTRUCTION (call, call##_caller)                                                     \
      if (starts_with(callee_name(call), prefix))

#endif
