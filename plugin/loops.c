// A GPU's default schedule is chunks of one iteration. The code that Clang emits for it hides that,
// and the optimiser then can neither count a loop's iterations nor unroll it.
#include "kernel.h"

static bool is_load_of(LLVMValueRef value, LLVMValueRef variable) {
  return LLVMIsALoadInst(value) && LLVMGetOperand(value, 0) == variable;
}

// Whether this is `variable += stride`.
static bool is_step(LLVMValueRef store, LLVMValueRef variable, LLVMValueRef stride) {
  if (!LLVMIsAStoreInst(store) || LLVMGetOperand(store, 1) != variable)
    return false;
  LLVMValueRef sum = LLVMGetOperand(store, 0);
  return opcode_of(sum) == LLVMAdd && is_load_of(LLVMGetOperand(sum, 0), variable) &&
         is_load_of(LLVMGetOperand(sum, 1), stride);
}

static LLVMValueRef end_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
}

// A `for` by itself is a loop over chunks around a loop within each, which runs once.
static void drop_inner_loop(LLVMValueRef init) {
  LLVMValueRef index = NULL;
  FOR_EACH_INSTRUCTION (store, function_of(init)) {
    if (!LLVMIsAStoreInst(store))
      continue;
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (is_load_of(value, LLVMGetOperand(init, LOWER)))
      index = LLVMGetOperand(store, 1);
    else if (LLVMGetOperand(store, 1) == index && opcode_of(value) == LLVMAdd &&
             is_load_of(LLVMGetOperand(value, 0), index) &&
             is_constant(LLVMGetOperand(value, 1), 1)) {
      LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(end_of(store), 0));
      if (LLVMGetNumSuccessors(test) == 2)
        LLVMSetSuccessor(end_of(store), 0, LLVMGetSuccessor(test, 1));
    }
  }
}

// The chunk's two bounds are equal, but step separately.
static void join_bounds(LLVMValueRef init) {
  LLVMValueRef stride = LLVMGetOperand(init, STRIDE);
  FOR_EACH_USE (use, LLVMGetOperand(init, LOWER)) {
    LLVMValueRef step = LLVMGetUser(use);
    if (!is_step(step, LLVMGetOperand(init, LOWER), stride))
      continue;
    FOR_EACH_IR (later, step, LLVMGetNextInstruction)
      if (is_step(later, LLVMGetOperand(init, UPPER), stride))
        LLVMSetOperand(later, 0, LLVMGetOperand(step, 0));
  }
}

// In a combined construct, an `int` index is widened to compare it with the team's bound, which is
// an `int` too, and not negative.
static void narrow_test(LLVMBasicBlockRef header) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
  LLVMValueRef test =
      LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : branch;
  if (LLVMGetICmpPredicate(test) != LLVMIntULE || opcode_of(LLVMGetOperand(test, 0)) != LLVMSExt)
    return;
  LLVMValueRef index = LLVMGetOperand(LLVMGetOperand(test, 0), 0);
  LLVMBuilderRef builder = builder_before(test);
  LLVMValueRef bound = LLVMBuildTrunc(builder, LLVMGetOperand(test, 1), LLVMTypeOf(index), "");
  LLVMSetCondition(branch, LLVMBuildICmp(builder, LLVMIntSLE, index, bound, ""));
  LLVMDisposeBuilder(builder);
}

// `collapse` finds its counters by dividing the index, in 64 bits, which a GPU does in a
// subroutine. Neither operand is negative or exceeds the loop's count, so 32 would mostly do. Until
// that is settled, a call to this keeps the optimiser from mixing them up with the program's
// divisions.
#define DIVIDE "__ferry_divide_index"

static void mark_divisions(LLVMValueRef value) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = opcode_of(user);
    if (LLVMGetOperandUse(user, 0) != use)
      continue;
    if (opcode == LLVMSub)
      mark_divisions(user);
    if (opcode != LLVMSDiv && opcode != LLVMUDiv)
      continue;
    LLVMBuilderRef builder = builder_before(user);
    LLVMValueRef operands[] = {value, LLVMGetOperand(user, 1)};
    LLVMValueRef call =
        call_runtime(builder, DIVIDE, LLVMTypeOf(user), operands, COUNT_OF(operands));
    LLVMDisposeBuilder(builder);
    static const char *const attributes[] = {"memory", "nounwind", "nosync", "nocallback",
                                             "willreturn"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
      add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, attributes[i]);
    LLVMReplaceAllUsesWith(user, call);
  }
}

bool finish_divisions(LLVMValueRef function, unsigned bits) {
  LLVMTypeRef type = LLVMIntTypeInContext(context_of(function), bits);
  bool has_any = false;
  FOR_EACH_INSTRUCTION (call, function) {
    if (strcmp(callee_name(call), DIVIDE) != 0)
      continue;
    LLVMBuilderRef builder = builder_before(call);
    LLVMValueRef quotient =
        LLVMBuildUDiv(builder, LLVMBuildTrunc(builder, LLVMGetOperand(call, 0), type, ""),
                      LLVMBuildTrunc(builder, LLVMGetOperand(call, 1), type, ""), "");
    LLVMReplaceAllUsesWith(call, LLVMBuildZExt(builder, quotient, LLVMTypeOf(call), ""));
    LLVMDisposeBuilder(builder);
    LLVMInstructionEraseFromParent(call);
    has_any = true;
  }
  return has_any;
}

// In a combined construct the index itself takes the steps. The runtime sees to it that they do not
// wrap, which Clang says only of a signed one.
static void simplify_index(LLVMValueRef init) {
  FOR_EACH_INSTRUCTION (step, function_of(init)) {
    LLVMValueRef index = LLVMIsAStoreInst(step) ? LLVMGetOperand(step, 1) : NULL;
    if (!is_step(step, index, LLVMGetOperand(init, STRIDE)) ||
        index == LLVMGetOperand(init, LOWER) || index == LLVMGetOperand(init, UPPER))
      continue;
    LLVMSetNUW(LLVMGetOperand(step, 0), true);
    narrow_test(LLVMGetSuccessor(end_of(step), 0));
    FOR_EACH_USE (use, index)
      if (is_load_of(LLVMGetUser(use), index) &&
          LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetUser(use))) == 64)
        mark_divisions(LLVMGetUser(use));
  }
}

void simplify_loops(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    if (!starts_with(name_of(function), "__kmpc_for_static_init_"))
      continue;
    FOR_EACH_USE (use, function) {
      LLVMValueRef init = LLVMGetUser(use);
      if (LLVMIsACallInst(init) &&
          is_constant(LLVMGetOperand(init, SCHEDULE), CLANG_STATIC_CHUNKED) &&
          is_constant(LLVMGetOperand(init, CHUNK), 1)) {
        drop_inner_loop(init);
        join_bounds(init);
        simplify_index(init);
      }
    }
  }
}
