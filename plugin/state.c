// The device runtime keeps each thread's state in team-shared arrays, where any function finds it.
// Barriers then hide its value from the optimiser. In a kernel that has inlined all that touches
// it, the state becomes local variables, and mostly constants.
#include "jit/values.h"
#include "plugin.h"

#include <ferry/layout.h>

typedef VECTOR(LLVMValueRef) values;

static bool is_state(LLVMValueRef value) {
  return value && LLVMIsAGlobalVariable(value) && starts_with(name_of(value), FERRY_OWN_PREFIX);
}

// Adds the value unless it is there.
static void add_once(values *set, LLVMValueRef value) {
  if (!CONTAINS(*set, value))
    PUSH(*set, value);
}

static LLVMTypeRef element_type(LLVMValueRef array) {
  return LLVMGetElementType(LLVMGlobalGetValueType(array));
}

// Whether the instruction only indexes, loads or stores any state that it names. `arrays` gets
// that.
static bool is_transparent(LLVMValueRef instruction, values *arrays) {
  LLVMTargetDataRef layout = layout_of(function_of(instruction));
  LLVMOpcode opcode = opcode_of(instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    struct place place = place_of(LLVMGetOperand(instruction, i), layout);
    if (!is_state(place.base))
      continue;
    add_once(arrays, place.base);
    if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast &&
        (i != pointer_operand(instruction) || place.offset < 0 ||
         place.stride % LLVMABISizeOfType(layout, element_type(place.base))))
      return false;
  }
  return true;
}

// Finds the kernel's arrays. False if some function that it calls may use one too.
static bool find_arrays(LLVMValueRef kernel, values *arrays) {
  values functions = {0}, elsewhere = {0};
  PUSH(functions, kernel);
  bool is_known = true;
  for (size_t i = 0; is_known && i < functions.count; i++)
    FOR_EACH_INSTRUCTION (instruction, functions.at[i]) {
      is_known &= is_transparent(instruction, i ? &elsewhere : arrays) && !elsewhere.count;
      if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
        continue;
      LLVMValueRef callee = LLVMGetCalledValue(instruction);
      if (LLVMIsAFunction(callee))
        add_once(&functions, callee);
      else
        is_known &= LLVMIsAInlineAsm(callee) != NULL;
    }
  free((void *)functions.at);
  free((void *)elsewhere.at);
  return is_known;
}

static void make_local(LLVMValueRef kernel, LLVMValueRef array) {
  LLVMContextRef context = context_of(kernel);
  uint64_t size = LLVMABISizeOfType(layout_of(kernel), element_type(array));
  LLVMValueRef local = add_local(kernel, element_type(array));
  LLVMSetAlignment(local, power_of_two_from(MAX(size, LLVMGetAlignment(array))));
  FOR_EACH_INSTRUCTION (access, kernel) {
    struct place place = place_accessed(access);
    if (place.base != array)
      continue;
    LLVMValueRef offset = LLVMConstInt(LLVMInt32TypeInContext(context), place.offset % size, false);
    LLVMBuilderRef builder = builder_before(access);
    LLVMSetOperand(access, pointer_operand(access),
                   LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), local, &offset, 1, ""));
    LLVMDisposeBuilder(builder);
  }
}

int privatise_state(LLVMValueRef kernel) {
  values arrays = {0};
  bool changes = find_arrays(kernel, &arrays) && arrays.count;
  if (changes)
    FOR_EACH (array, arrays)
      make_local(kernel, *array);
  free((void *)arrays.at);
  return changes;
}
