#include "rewrite.h"
#include "builtins.h"
#include "jit/bitcode.h"
#include "monitor.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

LLVMValueRef call_builtin(struct rewriter *rewriter, const char *name, LLVMTypeRef result,
                          uint32_t argument) {
  LLVMTypeRef i32 = LLVMInt32TypeInContext(rewriter->context);
  LLVMTypeRef type = LLVMFunctionType(result, &i32, 1, false);
  LLVMValueRef value = LLVMConstInt(i32, argument, false);
  return LLVMBuildCall2(rewriter->builder, type, declare_function(rewriter->module, name, type),
                        &value, 1, "");
}

void call_void_builtin(struct rewriter *rewriter, const char *name, uint32_t argument) {
  call_builtin(rewriter, name, LLVMVoidTypeInContext(rewriter->context), argument);
}

LLVMValueRef host_address(struct rewriter *rewriter, void *function) {
  return LLVMConstIntToPtr(
      LLVMConstInt(LLVMInt64TypeInContext(rewriter->context), (uintptr_t)function, false),
      LLVMPointerTypeInContext(rewriter->context, 0));
}

uint64_t integer_metadata(struct rewriter *rewriter, LLVMValueRef global, const char *kind,
                          uint64_t fallback) {
  unsigned wanted = LLVMGetMDKindIDInContext(rewriter->context, kind, strlen(kind));
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMValueMetadataEntriesGetKind(entries, i) == wanted)
      fallback =
          LLVMConstIntGetZExtValue(LLVMGetOperand(LLVMMetadataAsValue(rewriter->context, node), 0));
  }
  LLVMDisposeValueMetadataEntries(entries);
  return fallback;
}

// --- Kernels ---

static uint32_t max_threads_of(LLVMValueRef kernel) {
  const char *amd_range = strchr(function_attribute(kernel, "amdgpu-flat-work-group-size"), ',');
  char *rest;
  unsigned long bound =
      strtoul(amd_range ? amd_range + 1 : function_attribute(kernel, "nvvm.maxntid"), &rest, 10);
  while (*rest == ',') // nvptx may give one for each axis
    bound *= strtoul(rest + 1, &rest, 10);
  return bound ? MIN(bound, SIM_MAX_THREADS) : SIM_MAX_THREADS;
}

// AMD's GPUs from gfx10 on have 32 lanes unless told otherwise. A library's kernels name no GPU,
// and are compiled for that of the program's own.
static uint32_t warp_size_of(const struct program *program, LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module)
    if (starts_with(function_attribute(function, "target-cpu"), "gfx1") &&
        !strstr(function_attribute(function, "target-features"), "+wavefrontsize64"))
      return 32;
  return program->is_amdgcn ? 64 : 32;
}

static void add_entry(struct rewriter *rewriter, LLVMValueRef kernel) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(rewriter->context, 0);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(rewriter->context);
  char name[sizeof ENTRY_PREFIX + strlen(name_of(kernel))];
  snprintf(name, sizeof name, ENTRY_PREFIX "%s", name_of(kernel));
  LLVMValueRef entry = LLVMAddFunction(
      rewriter->module, name,
      LLVMFunctionType(LLVMVoidTypeInContext(rewriter->context), &pointer, 1, false));
  LLVMBuilderRef builder = rewriter->builder;
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(rewriter->context, entry, ""));

  unsigned count = LLVMCountParams(kernel);
  LLVMValueRef arguments[count + 1];
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef index = LLVMConstInt(i64, i, false);
    LLVMValueRef slot = LLVMBuildGEP2(builder, i64, LLVMGetParam(entry, 0), &index, 1, "");
    arguments[i] = LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetParam(kernel, i)), slot, "");
  }
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel), kernel, arguments, count, "");
  LLVMBuildRetVoid(builder);
}

static void add_kernel(struct rewriter *rewriter, LLVMValueRef function) {
  struct program *program = rewriter->program;
  PUSH(program->kernels,
       (struct sim_kernel){
           allocated(strdup(name_of(function))), program, .max_threads = max_threads_of(function),
           .warp_size = rewriter->warp_size,
           .lds_id = integer_metadata(rewriter, function, "llvm.amdgcn.lds.kernel.id", 0)});
  add_entry(rewriter, function);
}

// --- Instructions ---

// A thread that waits for another does it with one of these, and must let that other run.
static bool may_be_polling(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    return LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction);
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return LLVMGetFirstUse(instruction) != NULL;
  case LLVMFence:
    return LLVMGetOrdering(instruction) == LLVMAtomicOrderingSequentiallyConsistent;
  default:
    return false;
  }
}

#define HAS_SITES "sim.has_sites"

static void mark_callers(LLVMValueRef function) {
  FOR_EACH_USE (use, function) {
    if (!LLVMIsAInstruction(LLVMGetUser(use)))
      continue;
    LLVMValueRef caller = function_of(LLVMGetUser(use));
    if (!*function_attribute(caller, HAS_SITES)) {
      LLVMAddTargetDependentFunctionAttr(caller, HAS_SITES, "true");
      mark_callers(caller);
    }
  }
}

static bool needs_site(LLVMValueRef function) {
  const struct builtin *builtin = find_builtin(name_of(function));
  return builtin && builtin->needs_site;
}

static struct status rewrite_call(struct rewriter *rewriter, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee))
    return rewrite_assembly(rewriter, call);
  if (starts_with(name_of(callee), "llvm.nvvm.") &&
      rewrite_ptx_float(rewriter, call, name_of(callee) + strlen("llvm.nvvm.")))
    return OK;
  LLVMSetInstructionCallConv(call, LLVMCCallConv);
  if (needs_site(callee)) {
    call_void_builtin(rewriter, BUILTIN_SITE, rewriter->sites++);
  } else if (!LLVMIsAFunction(callee) || *function_attribute(callee, HAS_SITES)) {
    call_void_builtin(rewriter, BUILTIN_ENTER, rewriter->sites++);
    LLVMPositionBuilderBefore(rewriter->builder, LLVMGetNextInstruction(call));
    call_void_builtin(rewriter, BUILTIN_LEAVE, 0);
  }
  return OK;
}

static struct status rewrite_instruction(struct rewriter *rewriter, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(rewriter->builder, instruction);
  if (LLVMIsACallInst(instruction))
    return rewrite_call(rewriter, instruction);
  // Teams run on different cores, and x86 takes any scope that it does not know for one thread's.
  if (LLVMIsAtomic(instruction))
    LLVMSetAtomicSingleThread(instruction, false);
  if (may_be_polling(instruction)) {
    LLVMPositionBuilderBefore(rewriter->builder, LLVMGetNextInstruction(instruction));
    call_void_builtin(rewriter, BUILTIN_POLL, 0);
  }
  if (rewriter->program->is_amdgcn)
    narrow_pointer(rewriter, instruction);
  return OK;
}

static char *cpu_features;

// x86's conversions to bfloat16 flush subnormal numbers, which a GPU keeps.
static void find_cpu_features(void) {
  static const char *const unwanted[] = {"+avx512bf16", "+avxneconvert"};
  cpu_features = LLVMGetHostCPUFeatures();
  for (size_t i = 0; i < COUNT_OF(unwanted); i++) {
    char *feature = strstr(cpu_features, unwanted[i]);
    if (feature)
      *feature = '-';
  }
}

static struct status rewrite_function(struct rewriter *rewriter, LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  if (convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv)
    add_kernel(rewriter, function);
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, "target-cpu",
                                   strlen("target-cpu"));
  LLVMAddTargetDependentFunctionAttr(function, "target-features", cpu_features);
  // A large frame must not step over the guard page below a lane's stack.
  LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
  FOR_EACH_INSTRUCTION (instruction, function)
    TRY(rewrite_instruction(rewriter, instruction));
  return OK;
}

// --- Symbols ---

// Left to itself, the JIT would bind device code to the host's libc and libomp.
static struct status bind_declaration(struct rewriter *rewriter, LLVMValueRef function) {
  const char *name = name_of(function);
  const struct builtin *builtin = find_builtin(name);
  if (builtin && strcmp(name, builtin->name) != 0)
    LLVMReplaceAllUsesWith(function, declare_function(rewriter->module, builtin->name,
                                                      LLVMGlobalGetValueType(function)));
  if (builtin || !LLVMGetFirstUse(function))
    return OK;
  if (starts_with(name, "llvm.nvvm.") || starts_with(name, "llvm.amdgcn."))
    return fail(STATUS_FAILED, "the simulator does not support %s", name);
  if (starts_with(name, "llvm."))
    return OK;
  void *math = find_math_function(name);
  if (!math)
    return fail(STATUS_FAILED, "it calls %s, which is not defined for the device", name);
  LLVMReplaceAllUsesWith(function, host_address(rewriter, math));
  return OK;
}

static struct status export_variable(struct rewriter *rewriter, LLVMValueRef global) {
  const char *name = name_of(global);
  if (LLVMIsDeclaration(global) && LLVMGetFirstUse(global))
    return fail(STATUS_FAILED, "it uses %s, which is not defined for the device", name);
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (LLVMIsDeclaration(global) || linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage)
    return OK;
  LLVMSetGlobalConstant(global, false); // the host may write to it
  size_t size =
      LLVMABISizeOfType(LLVMGetModuleDataLayout(rewriter->module), LLVMGlobalGetValueType(global));
  PUSH(rewriter->program->variables, (struct sim_variable){allocated(strdup(name)), size});
  return OK;
}

struct status rewrite_module(struct rewriter *rewriter, const char *triple, const char *layout) {
  LLVMModuleRef module = rewriter->module;
  const char *gpu = LLVMGetTarget(module);
  rewriter->program->is_amdgcn = starts_with(gpu, "amdgcn");
  if (!rewriter->program->is_amdgcn && !starts_with(gpu, "nvptx64"))
    return fail(STATUS_FAILED, "it is for %s, and the simulator runs nvptx64 and amdgcn", gpu);
  rewriter->warp_size = warp_size_of(rewriter->program, module);
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_cpu_features);
  LLVMSetTarget(module, triple);
  LLVMSetDataLayout(module, layout);

  FOR_EACH_GLOBAL (global, module)
    if (strcmp(name_of(global), "llvm.used") == 0 ||
        strcmp(name_of(global), "llvm.compiler.used") == 0)
      LLVMDeleteGlobal(global);
  add_constructor_kernels(rewriter);
  place_shared_variables(rewriter);
  FOR_EACH_GLOBAL (global, module)
    TRY(export_variable(rewriter, global));
  FOR_EACH_FUNCTION (function, module)
    if (needs_site(function))
      mark_callers(function);
  FOR_EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function))
      TRY(rewrite_function(rewriter, function));
  FOR_EACH_FUNCTION (function, module)
    if (LLVMIsDeclaration(function))
      TRY(bind_declaration(rewriter, function));
  if (monitor)
    monitor->instrument(rewriter);
  LLVMStripModuleDebugInfo(module);
  return OK;
}
