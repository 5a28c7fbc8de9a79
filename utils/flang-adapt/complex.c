// For amdgcn, Flang hands ROCm's libm a complex number as a struct, where that takes a vector.
#include "adapt.h"

static bool is_struct(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMStructTypeKind; }

static LLVMTypeRef as_vector(LLVMTypeRef type) {
  return is_struct(type) ? LLVMVectorType(LLVMStructGetTypeAtIndex(type, 0), 2) : type;
}

static LLVMValueRef convert(struct adapter *adapter, LLVMValueRef value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type)
    return value;
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef whole = LLVMGetPoison(type);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef index = LLVMConstInt(adapter->i32, i, false);
    whole = is_struct(type)
                ? LLVMBuildInsertValue(builder, whole,
                                       LLVMBuildExtractElement(builder, value, index, ""), i, "")
                : LLVMBuildInsertElement(builder, whole,
                                         LLVMBuildExtractValue(builder, value, i, ""), index, "");
  }
  return whole;
}

static void repair_calls(struct adapter *adapter, LLVMValueRef function) {
  char *name = allocated(strdup(name_of(function)));
  LLVMSetValueName2(function, "", 0);
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use), number = LLVMGetOperand(call, 0);
    LLVMPositionBuilderBefore(adapter->builder, call);
    number = convert(adapter, number, as_vector(LLVMTypeOf(number)));
    LLVMValueRef result =
        call_runtime(adapter->builder, name, as_vector(LLVMTypeOf(call)), &number, 1);
    LLVMReplaceAllUsesWith(call, convert(adapter, result, LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
  }
  LLVMDeleteFunction(function);
  free(name);
}

void repair_complex_functions(struct adapter *adapter) {
  FOR_EACH_FUNCTION (function, adapter->module)
    if (starts_with(name_of(function), "__ocml_c") && LLVMCountParams(function) == 1 &&
        is_struct(LLVMTypeOf(LLVMGetParam(function, 0))))
      repair_calls(adapter, function);
}
