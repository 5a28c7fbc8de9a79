// Questions about IR that several passes ask.
#ifndef FERRY_PLUGIN_VALUES_H
#define FERRY_PLUGIN_VALUES_H

#include "jit/ir.h"
#include "plugin.h"
#include "support/util.h"

#include <llvm-c/Target.h>

// The opcode of an instruction or a constant expression; 0 for any other value.
LLVMOpcode opcode_of(LLVMValueRef value);

// The name of the function that this calls; empty if it is no call, or an indirect one.
const char *callee_name(LLVMValueRef instruction);

// The one call in the function to a name with this prefix; NULL if there are none or several.
LLVMValueRef only_call(LLVMValueRef function, const char *prefix);

// Where a pointer points, seen through casts and indexing.
struct place {
  LLVMValueRef base;
  int64_t offset;
  uint64_t stride; // the unknown part of the offset is a multiple of this; 0 if there is none
};
struct place place_of(LLVMValueRef pointer, LLVMTargetDataRef layout);

// The index of a load's or a store's pointer among its operands; -1 for any other instruction.
int pointer_operand(LLVMValueRef instruction);
// Where a load or a store goes; no base for any other instruction.
struct place place_accessed(LLVMValueRef instruction);

// Whether a load or a store is neither atomic nor volatile.
bool is_plain(LLVMValueRef access);

// -1 if the value is no parameter.
int parameter_index(LLVMValueRef value);

bool is_constant(LLVMValueRef value, int64_t number);

static inline LLVMTargetDataRef layout_of(LLVMValueRef function) {
  return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
}

static inline LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

static inline unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// Parameters count from 1.
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

// The caller disposes of it.
LLVMBuilderRef builder_before(LLVMValueRef instruction);

// A new variable on the function's stack.
LLVMValueRef add_local(LLVMValueRef function, LLVMTypeRef type);

#endif
