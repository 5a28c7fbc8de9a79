// The driver spends microseconds on each variable of an image, and each pointer in one, as it
// loads. Ferry reads neither of the pointers that end a kernel's environment.
#include "kernel.h"

static bool is_companion(LLVMValueRef global, const char *suffix) {
  return LLVMGetInitializer(global) && starts_with(name_of(global), "__omp_offloading_") &&
         ends_with(name_of(global), suffix);
}

static void clear_pointers(LLVMValueRef environment) {
  enum { SETTINGS, IDENT, MEMBERS = 3 };
  LLVMValueRef old = LLVMGetInitializer(environment);
  LLVMValueRef none = LLVMConstNull(LLVMTypeOf(LLVMGetAggregateElement(old, IDENT)));
  LLVMValueRef members[MEMBERS] = {LLVMGetAggregateElement(old, SETTINGS), none, none};
  LLVMSetInitializer(environment, LLVMConstNamedStruct(LLVMTypeOf(old), members, MEMBERS));
}

void trim_environments(LLVMModuleRef module) {
  FOR_EACH_GLOBAL (global, module) {
    if (is_companion(global, FERRY_ENVIRONMENT_SUFFIX))
      clear_pointers(global);
    if (is_companion(global, "_dynamic_environment"))
      LLVMSetLinkage(global, LLVMInternalLinkage);
  }
}
