// usage: flang-adapt FILE
// Rewrites a file of unoptimised device bitcode in place. flang-steps runs it.
#include "adapt.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Support.h>
#include <stdio.h>

// An exported procedure stays in the image after it has been inlined, and keeps the runtime's
// team-shared state alive in every kernel.
static void hide_procedures(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
      LLVMSetVisibility(function, LLVMHiddenVisibility);
}

// Flang makes some temporaries in the middle of a function. Unoptimised, they would grow the stack
// at run time, beyond what the driver has set aside for the kernel.
static void hoist_locals(struct adapter *adapter) {
  FOR_EACH_FUNCTION (function, adapter->module)
    FOR_EACH_INSTRUCTION (local, function) {
      LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
      if (!LLVMIsAAllocaInst(local) || !LLVMIsAConstantInt(LLVMGetOperand(local, 0)) ||
          LLVMGetInstructionParent(local) == entry)
        continue;
      LLVMInstructionRemoveFromParent(local);
      LLVMPositionBuilderBefore(adapter->builder, LLVMGetFirstInstruction(entry));
      LLVMInsertIntoBuilder(adapter->builder, local);
    }
}

static struct status adapt(const char *path) {
  LLVMMemoryBufferRef file;
  char *problem;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &problem))
    return fail(STATUS_FAILED, "%s", problem);
  // Or LLVM would drop all debug information on reading it, if any is invalid.
  const char *options[] = {"flang-adapt", "-disable-auto-upgrade-debug-info"};
  LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
  LLVMContextRef context = LLVMContextCreate();
  struct adapter adapter = {.context = context,
                            .builder = LLVMCreateBuilderInContext(context),
                            .none = LLVMVoidTypeInContext(context),
                            .pointer = LLVMPointerTypeInContext(context, 0),
                            .i32 = LLVMInt32TypeInContext(context),
                            .i64 = LLVMInt64TypeInContext(context)};
  TRY(read_bitcode(context, (struct bytes){LLVMGetBufferStart(file), LLVMGetBufferSize(file)},
                   &adapter.module));
  LLVMDisposeMemoryBuffer(file);

  hide_procedures(adapter.module);
  hoist_locals(&adapter);
  adapt_task_routines(&adapter);
  repair_atomics(&adapter);
  repair_reductions(&adapter);
  repair_complex_functions(&adapter);
  TRY(expand_loops(&adapter));
  share_regions(&adapter);
  adapt_critical_sections(&adapter);
  keep_only_lines(&adapter);

  if (LLVMVerifyModule(adapter.module, LLVMReturnStatusAction, &problem))
    return fail(STATUS_FAILED, "the device code is not valid: %s", problem);
  if (LLVMWriteBitcodeToFile(adapter.module, path) != 0)
    return fail(STATUS_FAILED, "cannot write it");
  return OK;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: flang-adapt FILE\n", stderr);
    return 2;
  }
  struct status status = adapt(argv[1]);
  if (status.code != STATUS_OK)
    fprintf(stderr, "flang-adapt: error: %s: %s\n", argv[1], status.text);
  return status.code != STATUS_OK;
}
