// The passes that Clang and the device's linker run for Ferry. They bring out facts that Clang's
// code hides from the runtime. Each leaves alone what it does not recognise, and programs are
// right without them, except where docs/architecture.md says otherwise.
//
// A pass must leave its own output alone too: for amdgcn, Clang's driver repeats every option, so
// it loads the plugin twice.
#ifndef FERRY_PLUGIN_H
#define FERRY_PLUGIN_H

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// On a file's code as Clang emits it.
void allow_sharing(LLVMModuleRef module);
void align_private_copies(LLVMModuleRef module);
void simplify_loops(LLVMModuleRef module);
// On a file's optimised code.
void specialise_kernels(LLVMModuleRef module);
// At link time, first.
void drop_stray_facts(LLVMModuleRef module);
// At link time, whenever the runtime may have been inlined. True if it changes the function.
int privatise_state(LLVMValueRef function);
// At link time, before the vectoriser. Likewise.
int mix_iterations(LLVMValueRef kernel);
// On any file's code, and at the end of the link.
void request_lookup(LLVMModuleRef module);
void translate_indirect_calls(LLVMModuleRef module);
// At the end of the link.
void forget_noreturn(LLVMModuleRef module);
void trim_environments(LLVMModuleRef module);

// What LLVM's C interface lacks. The copy is in the same module, and has `to` in place of each
// global `from`.
struct substitute {
  LLVMValueRef from, to;
};
LLVMValueRef clone_function(LLVMValueRef function, const struct substitute *substitutes,
                            size_t count);
LLVMValueRef new_access_group(LLVMContextRef context);

LLVM_C_EXTERN_C_END

#endif
