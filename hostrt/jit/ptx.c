#include "ptx.h"
#include "bitcode.h"
#include "lifetime.h"
#include "support/util.h"

#include <llvm-c/TargetMachine.h>
#include <pthread.h>
#include <string.h>

static void initialise_llvm(void) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

// The runtime's own functions name no GPU, so the answer is that of the first function that does.
static LLVMValueRef function_with_target(LLVMModuleRef module) {
  LLVMValueRef function = LLVMGetFirstFunction(module);
  while (function && !*function_attribute(function, "target-cpu"))
    function = LLVMGetNextFunction(function);
  return function;
}

// PTX for the GPU that the program was built for is good for every later one.
static struct status emit(LLVMModuleRef module, char **ptx) {
  const char *triple = LLVMGetTarget(module);
  LLVMValueRef function = function_with_target(module);
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), triple,
                              function ? function_attribute(function, "target-cpu") : "sm_70",
                              function ? function_attribute(function, "target-features") : "",
                              LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
  struct status status = OK;
  catch_errors(LLVMGetModuleContext(module), &status);
  char *error;
  LLVMMemoryBufferRef text;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &error, &text)) {
    status = fail(STATUS_FAILED, "%s", error);
    LLVMDisposeMessage(error);
  } else if (status.code == STATUS_OK) {
    *ptx = allocated(strndup(LLVMGetBufferStart(text), LLVMGetBufferSize(text)));
  }
  LLVMDisposeMemoryBuffer(text);
  LLVMDisposeTargetMachine(machine);
  return status;
}

EXPORT emit_ptx_fn ferry_emit_ptx;
struct status ferry_emit_ptx(struct bytes bitcode, char **ptx) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  TRY(begin_compiling());
  pthread_once(&once, initialise_llvm);
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module;
  struct status status = read_bitcode(context, bitcode, &module);
  if (status.code == STATUS_OK)
    status = emit(module, ptx);
  LLVMContextDispose(context);
  end_compiling();
  return status;
}
