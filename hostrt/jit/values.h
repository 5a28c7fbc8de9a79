// What the plugin and flang-adapt both ask about IR, or do to it.
#ifndef FERRY_VALUES_H
#define FERRY_VALUES_H

#include "ir.h"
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

uint64_t bytes_accessed(LLVMValueRef access);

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

enum { SHARED_ALIGNMENT = 16 }; // of what __kmpc_alloc_shared returns

#define FORK "__kmpc_parallel_60"
enum { FORK_CONDITION = 2, FORK_THREADS, FORK_REGION = 5, FORK_WRAPPER, FORK_CAPTURES, FORK_COUNT };

// The variable that the kernel passes to __kmpc_target_init; NULL if the function is no such
// kernel.
LLVMValueRef environment_of(LLVMValueRef kernel);

// The integers of a struct ferry_kernel_environment.
enum setting {
  SETTING_MODE = 2,
  SETTING_MAX_THREADS = 4,
  SETTING_MIN_TEAMS,
  SETTING_REDUCTION_SIZE = 7
};
int setting_of(LLVMValueRef kernel, enum setting setting);
// The contents of the kernel's environment, but for one setting.
LLVMValueRef with_setting(LLVMValueRef kernel, enum setting setting, int value);

void name_after(LLVMValueRef value, LLVMValueRef model, const char *suffix);

// The caller disposes of it.
LLVMBuilderRef builder_before(LLVMValueRef instruction);

// A new variable on the function's stack.
LLVMValueRef add_local(LLVMValueRef function, LLVMTypeRef type);

#endif
