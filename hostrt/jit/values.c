#include "values.h"

#include <stdio.h>

LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

const char *callee_name(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  return callee && LLVMIsAFunction(callee) ? name_of(callee) : "";
}

LLVMValueRef only_call(LLVMValueRef function, const char *prefix) {
  LLVMValueRef found = NULL;
  FOR_EACH_INSTRUCTION (instruction, function)
    if (starts_with(callee_name(instruction), prefix)) {
      if (found)
        return NULL;
      found = instruction;
    }
  return found;
}

static void add_indices(struct place *place, LLVMValueRef element, LLVMTargetDataRef layout) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; i < LLVMGetNumOperands(element); i++) {
    LLVMValueRef index = LLVMGetOperand(element, i);
    int64_t number = LLVMIsAConstantInt(index) ? LLVMConstIntGetSExtValue(index) : 0;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      place->offset += (int64_t)LLVMOffsetOfElement(layout, type, number);
      type = LLVMStructGetTypeAtIndex(type, number);
      continue;
    }
    if (i > 1)
      type = LLVMGetElementType(type);
    uint64_t size = LLVMABISizeOfType(layout, type);
    place->offset = (int64_t)(place->offset + number * size);
    if (!LLVMIsAConstantInt(index))
      place->stride = common_divisor(place->stride, size);
  }
}

struct place place_of(LLVMValueRef pointer, LLVMTargetDataRef layout) {
  struct place place = {.base = pointer};
  for (;; place.base = LLVMGetOperand(place.base, 0)) {
    if (opcode_of(place.base) == LLVMGetElementPtr)
      add_indices(&place, place.base, layout);
    else if (opcode_of(place.base) != LLVMAddrSpaceCast)
      return place;
  }
}

int pointer_operand(LLVMValueRef instruction) {
  return LLVMIsALoadInst(instruction) ? 0 : LLVMIsAStoreInst(instruction) ? 1 : -1;
}

struct place place_accessed(LLVMValueRef instruction) {
  int operand = pointer_operand(instruction);
  if (operand < 0)
    return (struct place){0};
  return place_of(LLVMGetOperand(instruction, operand), layout_of(function_of(instruction)));
}

uint64_t bytes_accessed(LLVMValueRef access) {
  LLVMValueRef value = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
  return LLVMStoreSizeOfType(layout_of(function_of(access)), LLVMTypeOf(value));
}

bool is_plain(LLVMValueRef access) {
  return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

int parameter_index(LLVMValueRef value) {
  if (!value || !LLVMIsAArgument(value))
    return -1;
  int index = 0;
  while ((value = LLVMGetPreviousParam(value)))
    index++;
  return index;
}

bool is_constant(LLVMValueRef value, int64_t number) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) == number;
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  LLVMAddAttributeAtIndex(function, index,
                          LLVMCreateEnumAttribute(context_of(function), attribute_kind(name), 0));
}

void name_after(LLVMValueRef value, LLVMValueRef model, const char *suffix) {
  char name[strlen(name_of(model)) + strlen(suffix) + 1];
  LLVMSetValueName2(value, name, snprintf(name, sizeof name, "%s%s", name_of(model), suffix));
}

LLVMBuilderRef builder_before(LLVMValueRef instruction) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(instruction));
  LLVMPositionBuilderBefore(builder, instruction);
  return builder;
}

LLVMValueRef add_local(LLVMValueRef function, LLVMTypeRef type) {
  LLVMBuilderRef builder =
      builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef local = LLVMBuildAlloca(builder, type, "");
  LLVMDisposeBuilder(builder);
  return local;
}

LLVMValueRef environment_of(LLVMValueRef kernel) {
  LLVMValueRef init = only_call(kernel, "__kmpc_target_init");
  return init ? place_of(LLVMGetOperand(init, 0), layout_of(kernel)).base : NULL;
}

int setting_of(LLVMValueRef kernel, enum setting setting) {
  LLVMValueRef settings = LLVMGetAggregateElement(LLVMGetInitializer(environment_of(kernel)), 0);
  return (int)LLVMConstIntGetSExtValue(LLVMGetAggregateElement(settings, setting));
}

static LLVMValueRef with_member(LLVMValueRef record, unsigned index, LLVMValueRef value) {
  unsigned count = LLVMCountStructElementTypes(LLVMTypeOf(record));
  LLVMValueRef members[count];
  for (unsigned i = 0; i < count; i++)
    members[i] = i == index ? value : LLVMGetAggregateElement(record, i);
  return LLVMConstNamedStruct(LLVMTypeOf(record), members, count);
}

LLVMValueRef with_setting(LLVMValueRef kernel, enum setting setting, int value) {
  LLVMValueRef contents = LLVMGetInitializer(environment_of(kernel));
  LLVMValueRef settings = LLVMGetAggregateElement(contents, 0);
  LLVMTypeRef type = LLVMTypeOf(LLVMGetAggregateElement(settings, setting));
  return with_member(contents, 0, with_member(settings, setting, LLVMConstInt(type, value, true)));
}
