// Walking LLVM's IR through its C interface.
#ifndef FERRY_IR_H
#define FERRY_IR_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) &&
         strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static inline const char *name_of(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

static inline LLVMValueRef function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

// The module's function of that name, which is declared with this type if there is none.
static inline LLVMValueRef declare_function(LLVMModuleRef module, const char *name,
                                            LLVMTypeRef type) {
  return LLVMGetOrInsertFunction(module, name, strlen(name), type);
}

// Declares the function if need be, and calls it at the builder's position.
static inline LLVMValueRef call_runtime(LLVMBuilderRef builder, const char *name,
                                        LLVMTypeRef result, LLVMValueRef *arguments,
                                        unsigned count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef parameters[count + 1];
  for (unsigned i = 0; i < count; i++)
    parameters[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
  return LLVMBuildCall2(builder, type, declare_function(module, name, type), arguments, count, "");
}

// The body may erase the element at hand.
#define FOR_EACH_IR(element, first, next)                                                          \
  for (__typeof__(first) element = (first), element##_next;                                        \
       element && (element##_next = next(element), true); element = element##_next)

#define FOR_EACH_FUNCTION(function, module)                                                        \
  FOR_EACH_IR (function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_GLOBAL(global, module)                                                            \
  FOR_EACH_IR (global, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
  FOR_EACH_IR (block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)                     \
    FOR_EACH_IR (instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_EACH_USE(use, value) FOR_EACH_IR (use, LLVMGetFirstUse(value), LLVMGetNextUse)

#endif
