// Clang 22 calls through a pointer as it is, even if mapped data holds the host's. In a program
// that has something to translate, each such call that is left at the end of the link asks the
// runtime first (deviceRTL/indirect.c). Others pay nothing, and the optimiser meets no obstacle.
#include "jit/values.h"
#include "plugin.h"

#define LOOKUP "__llvm_omp_indirect_call_lookup"
// An exported variable, which keeps that function in the image.
#define REQUEST "__ferry_wants_lookup"

enum { GENERIC_SPACE = 0, GLOBAL_SPACE = 1 };

// How far the optimiser may have moved the load of a callee from its call, in joins of branches.
enum { MOST_JOINS = 3 };

// Clang leaves the device's address of an `indirect` function, or of a mapped class's table of
// virtual functions, in such a variable.
static bool is_indirect_entry(LLVMValueRef global) {
  return starts_with(name_of(global), "__omp_offloading_") &&
         LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMPointerTypeKind;
}

void request_lookup(LLVMModuleRef module) {
  if (LLVMGetNamedGlobal(module, REQUEST))
    return;
  FOR_EACH_GLOBAL (entry, module) {
    if (!is_indirect_entry(entry))
      continue;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context_of(entry), GENERIC_SPACE);
    LLVMValueRef request = LLVMAddGlobalInAddressSpace(
        module, pointer, REQUEST, LLVMGetPointerAddressSpace(LLVMTypeOf(entry)));
    LLVMSetInitializer(
        request, declare_function(module, LOOKUP, LLVMFunctionType(pointer, &pointer, 1, false)));
    LLVMSetLinkage(request, LLVMWeakODRLinkage);
    LLVMSetVisibility(request, LLVMProtectedVisibility);
    return;
  }
}

static void translate_operand(LLVMValueRef instruction, unsigned index) {
  LLVMValueRef address = LLVMGetOperand(instruction, index);
  LLVMTypeRef type = LLVMTypeOf(address);
  if (LLVMGetPointerAddressSpace(type) > GLOBAL_SPACE)
    return;
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context_of(address), GENERIC_SPACE);
  LLVMBuilderRef builder = builder_before(instruction);
  address = LLVMBuildAddrSpaceCast(builder, address, pointer, "");
  address = call_runtime(builder, LOOKUP, pointer, &address, 1);
  LLVMSetOperand(instruction, index, LLVMBuildAddrSpaceCast(builder, address, type, ""));
  LLVMDisposeBuilder(builder);
}

// The callee may be read from the host's table of virtual functions, which a GPU cannot reach.
static void translate_source(LLVMValueRef callee, int joins) {
  if (LLVMIsALoadInst(callee))
    translate_operand(callee, 0);
  else if (LLVMIsAAddrSpaceCastInst(callee))
    translate_source(LLVMGetOperand(callee, 0), joins);
  else if (joins && (LLVMIsAPHINode(callee) || LLVMIsASelectInst(callee)))
    for (int i = LLVMIsASelectInst(callee) ? 1 : 0; i < LLVMGetNumOperands(callee); i++)
      translate_source(LLVMGetOperand(callee, i), joins - 1);
}

void translate_indirect_calls(LLVMModuleRef module) {
  if (!LLVMGetNamedGlobal(module, REQUEST))
    return;
  FOR_EACH_FUNCTION (function, module)
    FOR_EACH_INSTRUCTION (call, function) {
      LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
      if (!callee || LLVMIsAConstant(callee) || LLVMIsAInlineAsm(callee))
        continue;
      translate_source(callee, MOST_JOINS);
      translate_operand(call, LLVMGetNumOperands(call) - 1);
    }
}
