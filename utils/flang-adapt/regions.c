// Parallel regions outside SPMD kernels.
//
// Flang leaves the variables that a region shares on the stack of the thread that meets it, where
// no other can reach them, and gives the region no wrapper for workers to call. Those variables
// are globalized here, and the regions that stand directly in a kernel get wrappers. Any other may
// share a variable of a caller in another file, so it stays without, and has one thread.
#include "adapt.h"

#include <ferry/layout.h>
#include <llvm-c/Transforms/PassBuilder.h>

typedef VECTOR(LLVMValueRef) function_list;

static bool is_outlined(LLVMValueRef function) { return strstr(name_of(function), "..omp_par"); }

static bool has_mode(LLVMValueRef function, enum ferry_execution_mode mode) {
  return environment_of(function) && setting_of(function, SETTING_MODE) == (int)mode;
}

// Flang marks a `distribute` loop around one region as guarded for SPMD mode, but guards nothing,
// so that every thread would make each store. OpenMPOpt does it properly.
static void withdraw_guarded_mode(LLVMValueRef kernel) {
  LLVMSetInitializer(environment_of(kernel),
                     with_setting(kernel, SETTING_MODE, FERRY_MODE_GENERIC));
}

static LLVMValueRef build_wrapper(struct adapter *adapter, LLVMValueRef region) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMTypeRef level_and_gtid[] = {LLVMInt16TypeInContext(adapter->context), adapter->i32};
  LLVMValueRef wrapper =
      start_function(adapter, region, "_wrapper", adapter->none, level_and_gtid, 2);
  unsigned count = LLVMCountParams(region);
  LLVMValueRef arguments[count];
  LLVMValueRef list = build_local(adapter, adapter->pointer);
  arguments[0] = arguments[1] = build_local(adapter, adapter->i32);
  LLVMBuildStore(builder, LLVMGetParam(wrapper, 1), arguments[0]);
  call_runtime(adapter->builder, "__kmpc_get_shared_variables", adapter->none, &list, 1);
  LLVMValueRef captures = LLVMBuildLoad2(builder, adapter->pointer, list, "");
  for (unsigned i = 2; i < count; i++) {
    LLVMValueRef index = LLVMConstInt(adapter->i64, i - 2, false);
    LLVMValueRef slot = LLVMBuildGEP2(builder, adapter->pointer, captures, &index, 1, "");
    arguments[i] = LLVMBuildLoad2(builder, adapter->pointer, slot, "");
  }
  build_call(adapter, region, arguments);
  LLVMBuildRetVoid(builder);
  return wrapper;
}

// Adds a function and all in this file that lead to it.
static void add_with_callers(function_list *list, LLVMValueRef function) {
  if (CONTAINS(*list, function))
    return;
  PUSH(*list, function);
  FOR_EACH_USE (use, function)
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      add_with_callers(list, function_of(LLVMGetUser(use)));
}

static void mark_outlined_callees(struct adapter *adapter, LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (call, function)
    if (LLVMIsACallInst(call) && is_outlined(LLVMGetCalledValue(call))) {
      mark_call(adapter, call, "alwaysinline");
      mark_outlined_callees(adapter, LLVMGetCalledValue(call));
    }
}

// Makes the sequential part of each generic kernel one function. The records in which Flang passes
// variables to the bodies of `teams` and `distribute` then go away.
static void flatten_kernels(struct adapter *adapter) {
  FOR_EACH_FUNCTION (function, adapter->module) {
    if (LLVMIsDeclaration(function))
      continue;
    if (has_mode(function, FERRY_MODE_GENERIC_SPMD))
      withdraw_guarded_mode(function);
    if (has_mode(function, FERRY_MODE_GENERIC))
      mark_outlined_callees(adapter, function);
  }
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMCantFail(LLVMRunPasses(adapter->module, "always-inline,sroa", NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

void share_regions(struct adapter *adapter) {
  flatten_kernels(adapter);
  function_list forking = {0};
  FOR_EACH_CALL (call, adapter->module, FORK) {
    add_with_callers(&forking, function_of(call));
    // As Clang's are. The runtime's state folds away only within one function.
    add_attribute(LLVMGetOperand(call, FORK_REGION), LLVMAttributeFunctionIndex, "alwaysinline");
    if (has_mode(function_of(call), FERRY_MODE_GENERIC))
      LLVMSetOperand(call, FORK_WRAPPER, build_wrapper(adapter, LLVMGetOperand(call, FORK_REGION)));
  }
  FOR_EACH (function, forking)
    if (!is_outlined(*function) && !has_mode(*function, FERRY_MODE_SPMD))
      globalize_locals(adapter, *function);
  free((void *)forking.at);
}
