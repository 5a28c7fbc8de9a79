// Flang sends all lanes of a wave to a critical section's lock at once. On amdgcn the one that gets
// it would wait for the others, so a loop around the section lets them in one by one.
#include "adapt.h"

// Flang's is ".gomp_critical_user_NAME.var", which ptxas refuses. This makes it Clang's.
static void rename_lock(LLVMValueRef lock) {
  char *name = allocated(strdup(name_of(lock)));
  *name = '_';
  for (char *dot; (dot = strchr(name, '.'));)
    *dot = '$';
  LLVMSetValueName2(lock, name, strlen(name));
  free(name);
}

enum { THREAD = 1 }; // Flang asks for it anew for each section, and gives it to both calls

static LLVMValueRef end_of(LLVMValueRef start) {
  FOR_EACH_USE (use, LLVMGetOperand(start, THREAD))
    if (strcmp(callee_name(LLVMGetUser(use)), "__kmpc_end_critical") == 0)
      return LLVMGetUser(use);
  return NULL;
}

// Moves all of a block that is before `instruction` to a new one, which takes its predecessors. The
// builder is left at the end of that, which has no terminator yet.
static LLVMBasicBlockRef split_before(struct adapter *adapter, LLVMValueRef instruction) {
  LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(adapter->context, rest, "");
  for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(rest)));) {
    LLVMValueRef branch = LLVMGetUser(use);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (LLVMGetSuccessor(branch, i) == rest)
        LLVMSetSuccessor(branch, i, head);
  }
  LLVMPositionBuilderAtEnd(adapter->builder, head);
  for (LLVMValueRef first; (first = LLVMGetFirstInstruction(rest)) != instruction;) {
    LLVMInstructionRemoveFromParent(first);
    LLVMInsertIntoBuilder(adapter->builder, first);
  }
  return head;
}

static LLVMValueRef call_together(struct adapter *adapter, const char *name, LLVMValueRef lanes) {
  LLVMValueRef call = call_runtime(adapter->builder, name, adapter->i64, &lanes, lanes != NULL);
  mark_call(adapter, call, "convergent");
  return call;
}

static void take_turns(struct adapter *adapter, LLVMValueRef start, LLVMValueRef end) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef next = LLVMGetNextInstruction(end);
  split_before(adapter, next);
  LLVMBasicBlockRef after = LLVMGetInstructionParent(next);
  LLVMBasicBlockRef latch = LLVMInsertBasicBlockInContext(adapter->context, after, "");
  LLVMBuildBr(builder, latch);

  LLVMBasicBlockRef before = split_before(adapter, start), inside = LLVMGetInstructionParent(start);
  LLVMBasicBlockRef turn = LLVMInsertBasicBlockInContext(adapter->context, inside, "");
  LLVMValueRef all = call_together(adapter, "__ferry_start_turns", NULL);
  LLVMBuildBr(builder, turn);

  LLVMPositionBuilderAtEnd(builder, turn);
  LLVMValueRef waiting = LLVMBuildPhi(builder, adapter->i64, "");
  LLVMValueRef has_turn = call_together(adapter, "__ferry_has_turn", waiting);
  LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, has_turn, ""), inside, latch);

  LLVMPositionBuilderAtEnd(builder, latch);
  LLVMValueRef rest = call_together(adapter, "__ferry_end_turn", waiting);
  LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), turn, after);
  LLVMAddIncoming(waiting, (LLVMValueRef[]){all, rest}, (LLVMBasicBlockRef[]){before, latch}, 2);
}

typedef VECTOR(LLVMBasicBlockRef) block_list;

// Puts each block ahead of those that it leads to. Flang leaves a nested section behind the end of
// its outer one, and the simulator takes the order of the text for the order in which lanes join.
static void lay_out(LLVMBasicBlockRef block, LLVMBasicBlockRef entry, block_list *seen) {
  if (CONTAINS(*seen, block))
    return;
  PUSH(*seen, block);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = LLVMGetNumSuccessors(branch); i--;)
    lay_out(LLVMGetSuccessor(branch, i), entry, seen);
  if (block != entry)
    LLVMMoveBasicBlockAfter(block, entry);
}

void adapt_critical_sections(struct adapter *adapter) {
  FOR_EACH_GLOBAL (global, adapter->module)
    if (starts_with(name_of(global), ".gomp_critical_"))
      rename_lock(global);
  if (!starts_with(LLVMGetTarget(adapter->module), "amdgcn"))
    return;
  VECTOR(LLVMValueRef) starts = {0};
  FOR_EACH_CALL (call, adapter->module, "__kmpc_critical")
    PUSH(starts, call);
  FOR_EACH (start, starts) {
    if (end_of(*start))
      take_turns(adapter, *start, end_of(*start));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_of(*start));
    block_list seen = {0};
    lay_out(entry, entry, &seen);
    free((void *)seen.at);
  }
  free((void *)starts.at);
}
