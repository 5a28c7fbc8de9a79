// Turns locals into calls of __kmpc_alloc_shared, as Clang does. OpenMPOpt puts back those that it
// can prove private, and gives most others a fixed place in team-shared memory.
#include "adapt.h"

static bool is_derived_pointer(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value);
}

// The runtime copies a region's list of captures, and keeps no pointer to a loop's bounds.
static bool escapes(LLVMValueRef pointer) {
  FOR_EACH_USE (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    bool stays = LLVMIsALoadInst(user) || LLVMIsAIntrinsicInst(user) ||
                 starts_with(callee_name(user), FORK) ||
                 strstr(callee_name(user), "_static_init_") ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
    if (is_derived_pointer(user) ? escapes(user) : !stays)
      return true;
  }
  return false;
}

// On amdgcn Flang passes some of its own records, never a variable, by a 32-bit private pointer.
// Those are for a task or a loop's body, which the same thread runs.
static bool must_stay_private(struct adapter *adapter, LLVMValueRef local) {
  FOR_EACH_USE (use, local)
    if (LLVMIsAStoreInst(LLVMGetUser(use)) && LLVMGetOperand(LLVMGetUser(use), 0) == local)
      return LLVMTypeOf(local) != adapter->pointer;
  return false;
}

// On amdgcn the two pointers are in different address spaces, which is part of their users' types.
static void replace_pointer(struct adapter *adapter, LLVMValueRef old, LLVMValueRef new) {
  LLVMBuilderRef builder = adapter->builder;
  for (LLVMUseRef use; (use = LLVMGetFirstUse(old));) {
    LLVMValueRef user = LLVMGetUser(use);
    int count = LLVMGetNumOperands(user);
    LLVMValueRef operands[count];
    for (int i = 0; i < count; i++) {
      operands[i] = LLVMGetOperand(user, i) == old ? new : LLVMGetOperand(user, i);
      LLVMSetOperand(user, i, operands[i]);
    }
    LLVMPositionBuilderBefore(builder, user);
    if (LLVMIsAAddrSpaceCastInst(user)) {
      replace_pointer(adapter, user, new);
    } else if (LLVMIsAGetElementPtrInst(user)) {
      replace_pointer(adapter, user,
                      LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(user), new, operands + 1,
                                    count - 1, ""));
    } else if (starts_with(callee_name(user), "llvm.lifetime.")) {
      LLVMInstructionEraseFromParent(user);
    } else if (LLVMIsAMemCpyInst(user) || LLVMIsAMemMoveInst(user)) {
      LLVMBuildMemMove(builder, LLVMGetOperand(user, 0), 1, LLVMGetOperand(user, 1), 1,
                       LLVMGetOperand(user, 2));
      LLVMInstructionEraseFromParent(user);
    }
  }
  LLVMInstructionEraseFromParent(old);
}

// The instruction before which a function may first call the runtime. All threads of a kernel run
// what precedes __kmpc_target_init, so the stores of its arguments move behind that.
static LLVMValueRef make_start(struct adapter *adapter, LLVMValueRef function) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMValueRef first = LLVMGetFirstInstruction(entry), init = first;
  while (init && !starts_with(callee_name(init), "__kmpc_target_init"))
    init = LLVMGetNextInstruction(init);
  LLVMBasicBlockRef block = init ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(entry), 0) : entry;
  LLVMPositionBuilderBefore(adapter->builder, LLVMGetFirstInstruction(block));
  LLVMValueRef start = call_runtime(adapter->builder, "llvm.donothing", adapter->none, NULL, 0);
  if (init)
    FOR_EACH_IR (instruction, first, LLVMGetNextInstruction) {
      if (instruction == init)
        break;
      if (LLVMIsAAllocaInst(instruction))
        continue;
      LLVMInstructionRemoveFromParent(instruction);
      LLVMInsertIntoBuilder(adapter->builder, instruction);
    }
  return start;
}

struct frame {
  LLVMValueRef function, start;
  VECTOR(LLVMValueRef) exits; // what is freed next goes before these, so the order is a stack's
};

static LLVMValueRef build_size(struct adapter *adapter, LLVMValueRef local) {
  uint64_t element =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(adapter->module), LLVMGetAllocatedType(local));
  LLVMValueRef count = LLVMBuildZExt(adapter->builder, LLVMGetOperand(local, 0), adapter->i64, "");
  return LLVMBuildMul(adapter->builder, count, LLVMConstInt(adapter->i64, element, false), "");
}

static LLVMValueRef allocate_fixed(struct adapter *adapter, struct frame *frame,
                                   LLVMValueRef local) {
  LLVMPositionBuilderBefore(adapter->builder, frame->start);
  LLVMValueRef size = build_size(adapter, local);
  LLVMValueRef memory =
      call_runtime(adapter->builder, "__kmpc_alloc_shared", adapter->pointer, &size, 1);
  LLVMSetInstrParamAlignment(memory, LLVMAttributeReturnIndex, SHARED_ALIGNMENT);
  FOR_EACH (exit, frame->exits) {
    LLVMPositionBuilderBefore(adapter->builder, *exit);
    *exit = call_runtime(adapter->builder, "__kmpc_free_shared", adapter->none,
                         (LLVMValueRef[]){memory, size}, 2);
  }
  return memory;
}

static void free_block(struct adapter *adapter, LLVMValueRef holder) {
  LLVMValueRef arguments[] = {LLVMConstNull(adapter->i32),
                              LLVMBuildLoad2(adapter->builder, adapter->pointer, holder, ""),
                              LLVMConstNull(adapter->pointer)};
  call_runtime(adapter->builder, "__kmpc_free", adapter->none, arguments, COUNT_OF(arguments));
}

// An automatic array may be made any number of times. Each block lasts until the next is needed.
static LLVMValueRef allocate_automatic(struct adapter *adapter, struct frame *frame,
                                       LLVMValueRef local) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMPositionBuilderBefore(builder,
                            LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(frame->function)));
  LLVMValueRef holder = build_local(adapter, adapter->pointer);
  LLVMBuildStore(builder, LLVMConstNull(adapter->pointer), holder);
  FOR_EACH (exit, frame->exits) {
    LLVMPositionBuilderBefore(builder, *exit);
    free_block(adapter, holder);
  }
  LLVMPositionBuilderBefore(builder, local);
  free_block(adapter, holder);
  LLVMValueRef arguments[] = {LLVMConstNull(adapter->i32), build_size(adapter, local),
                              LLVMConstNull(adapter->pointer)};
  LLVMValueRef memory = call_runtime(adapter->builder, "__kmpc_alloc", adapter->pointer, arguments,
                                     COUNT_OF(arguments));
  LLVMBuildStore(builder, memory, holder);
  return memory;
}

void globalize_locals(struct adapter *adapter, LLVMValueRef function) {
  struct frame frame = {function, .start = make_start(adapter, function)};
  bool is_kernel = LLVMGetInstructionParent(frame.start) != LLVMGetEntryBasicBlock(function);
  VECTOR(LLVMValueRef) locals = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (LLVMIsAAllocaInst(instruction) && escapes(instruction) &&
        !must_stay_private(adapter, instruction))
      PUSH(locals, instruction);
    if (is_kernel ? starts_with(callee_name(instruction), "__kmpc_target_deinit")
                  : LLVMIsAReturnInst(instruction) != NULL)
      PUSH(frame.exits, instruction);
  }
  FOR_EACH (local, locals)
    replace_pointer(adapter, *local,
                    LLVMIsAConstantInt(LLVMGetOperand(*local, 0))
                        ? allocate_fixed(adapter, &frame, *local)
                        : allocate_automatic(adapter, &frame, *local));
  LLVMInstructionEraseFromParent(frame.start);
  free((void *)locals.at);
  free((void *)frame.exits.at);
}
