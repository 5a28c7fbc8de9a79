// Writing functions and calls.
#include "adapt.h"

LLVMValueRef start_function(struct adapter *adapter, LLVMValueRef model, const char *suffix,
                            LLVMTypeRef result, LLVMTypeRef *parameters, unsigned count) {
  LLVMValueRef function =
      LLVMAddFunction(adapter->module, "", LLVMFunctionType(result, parameters, count, false));
  name_after(function, model, suffix);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  static const char *const keys[] = {"target-cpu", "target-features"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    LLVMAddTargetDependentFunctionAttr(function, keys[i], function_attribute(model, keys[i]));
  LLVMPositionBuilderAtEnd(adapter->builder,
                           LLVMAppendBasicBlockInContext(adapter->context, function, ""));
  return function;
}

LLVMValueRef build_call(struct adapter *adapter, LLVMValueRef function, LLVMValueRef *arguments) {
  return LLVMBuildCall2(adapter->builder, LLVMGlobalGetValueType(function), function, arguments,
                        LLVMCountParams(function), "");
}

void mark_call(struct adapter *adapter, LLVMValueRef call, const char *name) {
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(adapter->context, attribute_kind(name), 0));
}

LLVMValueRef build_local(struct adapter *adapter, LLVMTypeRef type) {
  return LLVMBuildAddrSpaceCast(adapter->builder, LLVMBuildAlloca(adapter->builder, type, ""),
                                adapter->pointer, "");
}
