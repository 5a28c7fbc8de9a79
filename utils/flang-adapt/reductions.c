// A reduction's list holds an array by its descriptor. Flang's callbacks make one for the other
// operand too, but set only its address. And the size that it gives for a team's slot is that of a
// pointer to the array.
#include "adapt.h"

enum { COPY_TO_SLOT = 7 }; // among the arguments of a league's reduction

static bool is_descriptor(LLVMValueRef value) {
  return LLVMIsAAllocaInst(value) &&
         LLVMGetTypeKind(LLVMGetAllocatedType(value)) == LLVMStructTypeKind &&
         LLVMIsLiteralStruct(LLVMGetAllocatedType(value)) &&
         LLVMCountStructElementTypes(LLVMGetAllocatedType(value)) > 7;
}

// All but the address comes from the descriptor at the same place in the thread's own list.
static void complete_descriptors(struct adapter *adapter, LLVMValueRef list) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef function = LLVMGetParamParent(list);
  FOR_EACH_INSTRUCTION (store, function) {
    if (!LLVMIsAStoreInst(store))
      continue;
    struct place made = place_of(LLVMGetOperand(store, 0), layout_of(function));
    if (!is_descriptor(made.base))
      continue;
    LLVMPositionBuilderBefore(builder, store);
    LLVMTypeRef type = LLVMGetAllocatedType(made.base);
    LLVMValueRef offset = LLVMConstInt(adapter->i64, place_accessed(store).offset, false);
    LLVMValueRef entry =
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(adapter->context), list, &offset, 1, "");
    LLVMValueRef own =
        LLVMBuildLoad2(builder, type, LLVMBuildLoad2(builder, adapter->pointer, entry, ""), "");
    LLVMValueRef address = LLVMBuildLoad2(builder, adapter->pointer, made.base, "");
    LLVMBuildStore(builder, LLVMBuildInsertValue(builder, own, address, 0, ""), made.base);
  }
}

static uint64_t slot_bytes(LLVMValueRef copy_to_slot) {
  FOR_EACH_INSTRUCTION (element, copy_to_slot) {
    LLVMTypeRef type =
        LLVMIsAGetElementPtrInst(element) ? LLVMGetGEPSourceElementType(element) : NULL;
    if (type && LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsLiteralStruct(type))
      return LLVMABISizeOfType(layout_of(copy_to_slot), type);
  }
  return 0;
}

// `teams` is outlined from its kernel, into functions that have one user each.
static void widen_slots(LLVMValueRef function, uint64_t bytes) {
  while (!environment_of(function) && LLVMGetFirstUse(function))
    function = function_of(LLVMGetUser(LLVMGetFirstUse(function)));
  if (environment_of(function) && bytes > (uint64_t)setting_of(function, SETTING_REDUCTION_SIZE))
    LLVMSetInitializer(environment_of(function),
                       with_setting(function, SETTING_REDUCTION_SIZE, (int)bytes));
}

void repair_reductions(struct adapter *adapter) {
  FOR_EACH_FUNCTION (function, adapter->module) {
    if (starts_with(name_of(function), "_omp_reduction_shuffle_and_reduce_func"))
      complete_descriptors(adapter, LLVMGetFirstParam(function));
    if (starts_with(name_of(function), "_omp_reduction_global_to_list_reduce_func"))
      complete_descriptors(adapter, LLVMGetLastParam(function));
  }
  FOR_EACH_CALL (call, adapter->module, "__kmpc_nvptx_teams_reduce_nowait")
    widen_slots(function_of(call), slot_bytes(LLVMGetOperand(call, COPY_TO_SLOT)));
}
