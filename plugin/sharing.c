// Two faults in the code that Clang emits with -g, where it moves a region's body to a function of
// its own.
#include "jit/values.h"
#include "plugin.h"

// Other threads do write to shared variables, but the optimiser would keep their values in
// registers across locks and flushes.
static void drop_noalias(LLVMValueRef body) {
  for (unsigned i = 1; i <= LLVMCountParams(body); i++)
    LLVMRemoveEnumAttributeAtIndex(body, i, attribute_kind("noalias"));
}

// `address` is the local itself, or on amdgcn its cast to a generic pointer.
static void move_off_stack(LLVMValueRef local, LLVMValueRef address) {
  LLVMValueRef body = function_of(local);
  LLVMContextRef context = context_of(local);
  FOR_EACH_USE (use, address)
    if (starts_with(callee_name(LLVMGetUser(use)), "llvm.lifetime."))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  LLVMValueRef size =
      LLVMConstInt(LLVMInt64TypeInContext(context),
                   LLVMABISizeOfType(layout_of(body), LLVMGetAllocatedType(local)), false);
  LLVMBuilderRef builder = builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(body)));
  LLVMValueRef memory = call_runtime(builder, "__kmpc_alloc_shared", LLVMTypeOf(address), &size, 1);
  LLVMSetInstrParamAlignment(memory, LLVMAttributeReturnIndex, SHARED_ALIGNMENT);
  LLVMReplaceAllUsesWith(address, memory);
  FOR_EACH_INSTRUCTION (end, body)
    if (LLVMIsAReturnInst(end)) {
      LLVMPositionBuilderBefore(builder, end);
      call_runtime(builder, "__kmpc_free_shared", LLVMVoidTypeInContext(context),
                   (LLVMValueRef[]){memory, size}, 2);
    }
  LLVMDisposeBuilder(builder);
}

// A team's copy of a reduction variable stays on the main thread's stack, though it is handed to
// workers, which cannot reach that. Only generic mode's regions have a wrapper.
static void share_captures(LLVMValueRef fork) {
  LLVMValueRef body = function_of(fork);
  if (LLVMIsNull(LLVMGetOperand(fork, FORK_WRAPPER)))
    return;
  LLVMValueRef captures = place_of(LLVMGetOperand(fork, FORK_CAPTURES), layout_of(body)).base;
  FOR_EACH_INSTRUCTION (store, body) {
    if (!LLVMIsAStoreInst(store) || place_accessed(store).base != captures)
      continue;
    LLVMValueRef address = LLVMGetOperand(store, 0);
    LLVMValueRef local = LLVMIsAAddrSpaceCastInst(address) ? LLVMGetOperand(address, 0) : address;
    if (LLVMIsAAllocaInst(local) && is_constant(LLVMGetOperand(local, 0), 1))
      move_off_stack(local, address);
  }
}

void allow_sharing(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (body, module) {
    if (LLVMGetLinkage(body) != LLVMInternalLinkage || !strstr(name_of(body), "_debug__"))
      continue;
    drop_noalias(body);
    if (only_call(body, "__kmpc_nvptx_teams_reduce"))
      FOR_EACH_INSTRUCTION (fork, body)
        if (starts_with(callee_name(fork), FORK))
          share_captures(fork);
  }
}
