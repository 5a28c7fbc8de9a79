// The variables of a league reduction look like any other mapped scalar, though only one thread
// touches them, at the very end. Where that is so, the runtime gets to do it: deviceRTL/result.c.
#include "kernel.h"

#define REDUCE "__kmpc_nvptx_teams_reduce_nowait_v2"

typedef VECTOR(LLVMBasicBlockRef) blocks;

// The blocks that `first` leads to without passing through `last`, and those two.
static blocks blocks_between(LLVMBasicBlockRef first, LLVMBasicBlockRef last) {
  blocks set = {0};
  PUSH(set, first);
  for (size_t i = 0; i < set.count; i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(set.at[i]);
    for (unsigned j = 0; set.at[i] != last && j < LLVMGetNumSuccessors(end); j++)
      if (!CONTAINS(set, LLVMGetSuccessor(end, j)))
        PUSH(set, LLVMGetSuccessor(end, j));
  }
  return set;
}

// The size with which the pointer is loaded and stored, if that is all its use, it is aligned to
// that, and no access comes before the reduction. Otherwise 0.
static uint64_t scalar_size(LLVMValueRef pointer, const blocks *before) {
  uint64_t size = 0;
  FOR_EACH_USE (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    int operand = pointer_operand(user);
    uint64_t bytes = 0;
    if (opcode_of(user) == LLVMAddrSpaceCast)
      bytes = scalar_size(user, before);
    else if (operand >= 0 && LLVMGetOperandUse(user, operand) == use && is_plain(user) &&
             LLVMGetAlignment(user) >= bytes_accessed(user) &&
             !CONTAINS(*before, LLVMGetInstructionParent(user)))
      bytes = bytes_accessed(user);
    if (!bytes || (size && size != bytes))
      return 0;
    size = bytes;
  }
  return size <= sizeof(uint64_t) && size == power_of_two_from(size) ? size : 0;
}

// The host takes the results for the kernel's end, so nothing else may happen after the reduction.
static bool note_effect(LLVMValueRef instruction, const blocks *before, uint64_t *results) {
  if (LLVMIsAStoreInst(instruction)) {
    LLVMValueRef base = place_accessed(instruction).base;
    int parameter = parameter_index(base);
    if (parameter >= 0)
      *results |= 1ull << parameter;
    return parameter >= 0 ? scalar_size(base, before) : LLVMIsAAllocaInst(base) != NULL;
  }
  if (LLVMIsACallInst(instruction))
    return starts_with(callee_name(instruction), "__kmpc_target_deinit") ||
           is_harmless(instruction);
  return !is_unusual(instruction);
}

uint64_t find_results(LLVMValueRef kernel) {
  LLVMValueRef reduce = only_call(kernel, REDUCE), end = only_call(kernel, "__kmpc_target_deinit");
  if (!reduce || !end)
    return 0;
  LLVMBasicBlockRef turn = LLVMGetInstructionParent(reduce);
  blocks before = blocks_between(LLVMGetEntryBasicBlock(kernel), turn);
  blocks after = blocks_between(turn, LLVMGetInstructionParent(end));
  uint64_t results = 0;
  bool is_simple = !CONTAINS(before, LLVMGetInstructionParent(end));
  FOR_EACH (block, after) {
    LLVMValueRef first =
        *block == turn ? LLVMGetNextInstruction(reduce) : LLVMGetFirstInstruction(*block);
    FOR_EACH_IR (instruction, first, LLVMGetNextInstruction)
      is_simple &= note_effect(instruction, &before, &results);
  }
  free((void *)before.at);
  free((void *)after.at);
  return is_simple && __builtin_popcountll(results) <= FERRY_RESULTS ? results : 0;
}

// The parameter may now be a value, of which nothing can be assumed.
static void forget_attributes(LLVMValueRef kernel, unsigned parameter) {
  unsigned count = LLVMGetAttributeCountAtIndex(kernel, parameter + 1);
  LLVMAttributeRef attributes[count + 1];
  LLVMGetAttributesAtIndex(kernel, parameter + 1, attributes);
  for (unsigned i = 0; i < count; i++)
    if (LLVMIsEnumAttribute(attributes[i]))
      LLVMRemoveEnumAttributeAtIndex(kernel, parameter + 1,
                                     LLVMGetEnumAttributeKind(attributes[i]));
}

static void reroute(LLVMValueRef kernel, unsigned parameter, unsigned index, bool releases) {
  LLVMContextRef context = context_of(kernel);
  LLVMTypeRef word = LLVMInt32TypeInContext(context), bits = LLVMInt64TypeInContext(context);
  LLVMValueRef variable = LLVMGetParam(kernel, parameter), copy = add_local(kernel, bits);
  LLVMValueRef size = LLVMConstInt(word, scalar_size(variable, &(blocks){0}), false);
  forget_attributes(kernel, parameter);
  FOR_EACH_INSTRUCTION (access, kernel)
    if (place_accessed(access).base == variable) {
      LLVMSetOperand(access, pointer_operand(access), copy);
      LLVMSetAlignment(access, bytes_accessed(access));
    }

  LLVMValueRef has_won = only_call(kernel, REDUCE);
  LLVMBuilderRef builder = builder_before(LLVMGetNextInstruction(has_won));
  LLVMValueRef fetch[] = {has_won, variable, size};
  LLVMBuildStore(builder,
                 call_runtime(builder, "__ferry_fetch_result", bits, fetch, COUNT_OF(fetch)), copy);
  LLVMPositionBuilderBefore(builder, only_call(kernel, "__kmpc_target_deinit"));
  LLVMValueRef deliver[] = {has_won,
                            variable,
                            size,
                            LLVMBuildLoad2(builder, bits, copy, ""),
                            LLVMConstInt(word, index, false),
                            LLVMConstInt(word, releases, false)};
  call_runtime(builder, "__ferry_deliver_result", LLVMVoidTypeInContext(context), deliver,
               COUNT_OF(deliver));
  LLVMDisposeBuilder(builder);
}

void reroute_results(LLVMValueRef kernel, uint64_t results, bool releases) {
  unsigned index = 0;
  FOR_EACH_BIT (parameter, results) {
    reroute(kernel, parameter, index, releases && index == 0);
    index++;
  }
}
