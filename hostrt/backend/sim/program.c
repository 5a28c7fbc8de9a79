// Compiles bitcode with LLVM's JIT.
#include "builtins.h"
#include "jit/bitcode.h"
#include "rewrite.h"

#include <gnu/lib-names.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static struct status outcome(LLVMErrorRef error) {
  if (!error)
    return OK;
  char *text = LLVMGetErrorMessage(error);
  struct status status = fail(STATUS_FAILED, "%s", text);
  LLVMDisposeErrorMessage(text);
  return status;
}

static void initialise_llvm(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  // Only this option selects the mode that a GPU's code generator runs the pass in.
  const char *arguments[] = {"ferry", "-expand-variadics-override=lowering"};
  LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
}

// Clang has compiled va_arg for the GPU's layout of the arguments, so calls must use that too.
static struct status lower_variadics(LLVMModuleRef module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  struct status status = outcome(LLVMRunPasses(module, "expand-variadics", NULL, options));
  LLVMDisposePassBuilderOptions(options);
  return status;
}

static struct status define_builtins(LLVMOrcLLJITRef jit) {
  LLVMOrcCSymbolMapPair symbols[builtin_count];
  for (size_t i = 0; i < builtin_count; i++)
    symbols[i] = (LLVMOrcCSymbolMapPair){
        LLVMOrcLLJITMangleAndIntern(jit, builtins[i].name),
        {(uintptr_t)builtins[i].function, {LLVMJITSymbolGenericFlagsCallable, 0}}};
  LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
  TRY(outcome(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(symbols, builtin_count))));

  // For the calls that code generation adds, which the program may not have linked.
  static const char *const helpers[] = {LIBM_SO, LIBGCC_S_SO};
  for (size_t i = 0; i < COUNT_OF(helpers); i++) {
    LLVMOrcDefinitionGeneratorRef generator;
    TRY(outcome(
        LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&generator, helpers[i], 0, NULL, NULL)));
    LLVMOrcJITDylibAddGenerator(library, generator);
  }
  return OK;
}

static struct status read_module(struct bytes bitcode, struct rewriter *rewriter) {
  TRY(read_bitcode(rewriter->context, bitcode, &rewriter->module));
  TRY(lower_variadics(rewriter->module));
  LLVMOrcLLJITRef jit = rewriter->program->jit;
  return rewrite_module(rewriter, LLVMOrcLLJITGetTripleString(jit),
                        LLVMOrcLLJITGetDataLayoutStr(jit));
}

static struct status add_module(struct bytes bitcode, struct program *program) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  struct rewriter rewriter = {NULL, context, LLVMCreateBuilderInContext(context),
                              .program = program};
  struct status status = read_module(bitcode, &rewriter);
  LLVMDisposeBuilder(rewriter.builder);
  if (status.code == STATUS_OK)
    status = outcome(
        LLVMOrcLLJITAddLLVMIRModule(program->jit, LLVMOrcLLJITGetMainJITDylib(program->jit),
                                    LLVMOrcCreateNewThreadSafeModule(rewriter.module, owner)));
  LLVMOrcDisposeThreadSafeContext(owner);
  return status;
}

struct status program_address(const struct program *program, const char *symbol, void **address) {
  LLVMOrcExecutorAddress found = 0;
  struct status status = outcome(LLVMOrcLLJITLookup(program->jit, &found, symbol));
  *address = (void *)found;
  return status;
}

struct status program_read(struct bytes bitcode, struct program *program) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, initialise_llvm);
  TRY(outcome(LLVMOrcCreateLLJIT(&program->jit, NULL)));
  TRY(define_builtins(program->jit));
  return add_module(bitcode, program);
}

struct status program_compile(struct bytes bitcode, struct program *program) {
  TRY(program_read(bitcode, program));
  FOR_EACH (kernel, program->kernels) {
    char entry[sizeof ENTRY_PREFIX + strlen(kernel->name)];
    snprintf(entry, sizeof entry, ENTRY_PREFIX "%s", kernel->name);
    TRY(program_address(program, entry, (void **)&kernel->entry));
  }
  return OK;
}

void program_destroy(struct program *program) {
  if (program->jit)
    LLVMConsumeError(LLVMOrcDisposeLLJIT(program->jit));
  FOR_EACH (kernel, program->kernels)
    free(kernel->name);
  FOR_EACH (variable, program->variables)
    free(variable->name);
  free(program->kernels.at);
  free(program->variables.at);
}
