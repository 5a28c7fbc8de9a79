// Hints for the optimiser on a loop.
//
// A loop that reaches its arrays through a lambda, a struct or a Fortran descriptor hides whether
// they overlap, so no load may pass an earlier iteration's store. But where any two iterations may
// fall to different teams, a program without races has none that depends on another, except through
// a thread's private variables. If the linker leaves none of those in memory, it may mix them.
#include "kernel.h"

#include <llvm-c/DebugInfo.h>

#define MIX "ferry.mix"

static unsigned metadata_kind(LLVMValueRef value, const char *name) {
  return LLVMGetMDKindIDInContext(context_of(value), name, strlen(name));
}

static LLVMValueRef hints_of(LLVMValueRef latch) {
  return LLVMGetMetadata(latch, metadata_kind(latch, "llvm.loop"));
}

// The hint comes last, so any of the program's own wins.
static void add_hint(LLVMValueRef latch, const char *name, LLVMValueRef value) {
  LLVMContextRef context = context_of(latch);
  LLVMMetadataRef hint[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                            LLVMValueAsMetadata(value)};
  LLVMValueRef old = hints_of(latch);
  unsigned last = old ? LLVMGetMDNodeNumOperands(old) : 1;
  LLVMMetadataRef parts[last + 1];
  parts[0] = LLVMTemporaryMDNode(context, NULL, 0); // a loop's node names itself
  for (unsigned i = 1; i < last; i++)
    parts[i] = LLVMValueAsMetadata(LLVMGetOperand(old, i));
  parts[last] = LLVMMDNodeInContext2(context, hint, COUNT_OF(hint));
  LLVMMetadataRef loop = LLVMMDNodeInContext2(context, parts, last + 1);
  LLVMMetadataReplaceAllUsesWith(parts[0], loop);
  LLVMSetMetadata(latch, metadata_kind(latch, "llvm.loop"), LLVMMetadataAsValue(context, loop));
}

static void add_count(LLVMValueRef latch, const char *name, unsigned count) {
  add_hint(latch, name, LLVMConstInt(LLVMInt32TypeInContext(context_of(latch)), count, false));
}

// A thread's elements are not neighbours, so vectors of narrow ones would only cost registers.
void ask_to_unroll(LLVMValueRef latch, unsigned count) {
  add_count(latch, "llvm.loop.unroll.count", count);
  add_count(latch, "llvm.loop.vectorize.width", 1);
}

void ask_to_mix(LLVMValueRef latch, unsigned count) { add_count(latch, MIX, count); }

// NULL unless the instruction is the latch of a loop with that request.
static LLVMValueRef count_to_mix(LLVMValueRef instruction) {
  LLVMValueRef hints = hints_of(instruction);
  for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
    LLVMValueRef hint = LLVMGetOperand(hints, i);
    LLVMValueRef key = LLVMGetNumOperands(hint) == 2 ? LLVMGetOperand(hint, 0) : NULL;
    unsigned length = 0;
    const char *name = key ? LLVMGetMDString(key, &length) : NULL;
    if (length == strlen(MIX) && memcmp(name, MIX, length) == 0)
      return LLVMGetOperand(hint, 1);
  }
  return NULL;
}

// The optimiser freezes an index that the loop divides, and then cannot count the iterations. It
// has no cause: the index is never poison, as the loop's test depends on it.
static void thaw_index(LLVMValueRef latch) {
  LLVMValueRef test = LLVMGetOperand(latch, 0);
  LLVMValueRef step = LLVMIsAICmpInst(test) ? LLVMGetOperand(test, 0) : test;
  for (int i = 0; opcode_of(step) == LLVMAdd && i < 2; i++) {
    LLVMValueRef frozen = LLVMGetOperand(step, i);
    if (LLVMIsAFreezeInst(frozen))
      LLVMReplaceAllUsesWith(frozen, LLVMGetOperand(frozen, 0));
  }
}

// The padding of a copied object is written, and never read.
static bool is_only_padding(LLVMValueRef local) {
  FOR_EACH_USE (use, local) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!starts_with(callee_name(user), "llvm.lifetime.") &&
        !(LLVMIsAMemCpyInst(user) && LLVMGetOperandUse(user, 0) == use))
      return false;
  }
  return true;
}

int mix_iterations(LLVMValueRef kernel) {
  LLVMValueRef latch = NULL;
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (LLVMIsAAllocaInst(instruction) && !is_only_padding(instruction))
      return false;
    if (count_to_mix(instruction))
      latch = instruction;
  }
  if (!latch)
    return false;
  thaw_index(latch);
  LLVMValueRef group = new_access_group(context_of(kernel));
  FOR_EACH_INSTRUCTION (access, kernel)
    if (pointer_operand(access) >= 0)
      LLVMSetMetadata(access, metadata_kind(access, "llvm.access.group"), group);
  add_hint(latch, "llvm.loop.parallel_accesses", group);
  add_hint(latch, "llvm.loop.interleave.count", count_to_mix(latch));
  ask_to_unroll(latch, 1);
  return true;
}
