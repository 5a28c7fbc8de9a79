#include "uses.h"
#include "jit/values.h"

// How far a value is followed. The optimiser computes only a few things on the off chance.
enum { MOST_STEPS = 3 };

bool is_optimised(LLVMValueRef function) {
  return !LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                      attribute_kind("optnone"));
}

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static bool is_with_constant(LLVMValueRef user, LLVMOpcode opcode) {
  return user && opcode_of(user) == opcode && LLVMIsAConstantInt(LLVMGetOperand(user, 1));
}

// Clang masks and merges. The optimiser may drop either step, or merge several fields in a row.
bool sets_bit_field(LLVMValueRef load) {
  LLVMValueRef user = only_user(load);
  bool masks = is_with_constant(user, LLVMAnd), merges = false;
  if (!masks && !is_with_constant(user, LLVMOr))
    return false;
  for (user = only_user(user); user && opcode_of(user) == LLVMOr; user = only_user(user))
    merges = true;
  return user && LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0) &&
         ((masks && merges) || is_optimised(function_of(load)));
}

static bool reaches_choice(LLVMValueRef value, int steps) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsASelectInst(user) ||
        (steps && !LLVMIsAPHINode(user) && reaches_choice(user, steps - 1)))
      return true;
  }
  return false;
}

bool may_be_dropped(LLVMValueRef load) { return reaches_choice(load, MOST_STEPS); }

static bool is_passed_on(LLVMValueRef value, LLVMBasicBlockRef block, int steps) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = opcode_of(user);
    bool keeps_bits = LLVMIsACastInst(user) || opcode == LLVMAnd || opcode == LLVMOr ||
                      opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMFreeze;
    if (LLVMGetInstructionParent(user) != block || opcode == LLVMPHI || opcode == LLVMInsertValue ||
        (opcode == LLVMStore && LLVMGetOperand(user, 0) == value) ||
        (keeps_bits && steps && is_passed_on(user, block, steps - 1)))
      return true;
  }
  return false;
}

bool may_be_part_of_copy(LLVMValueRef load) {
  return is_optimised(function_of(load)) &&
         (is_passed_on(load, LLVMGetInstructionParent(load), MOST_STEPS) || may_be_dropped(load));
}
