// Flang hands a loop's body to the runtime, as a function of the iteration's number. OpenMPOpt does
// not look into those: it would take a kernel for one whose regions never nest, and could make none
// with a `distribute` loop SPMD. So the loops are written out here.
//
// Flang 22 drops `schedule` and `dist_schedule`, and passes 0 for every chunk. So the loops get the
// schedules that Clang's have by default, from the same entry points.
#include "adapt.h"

#include <ferry/layout.h>

enum { LOOP_IDENT, LOOP_BODY, LOOP_CAPTURES, LOOP_COUNT, LOOP_THREADS };

struct kind {
  const char *prefix;
  bool spans_teams, spans_threads;
};

static const struct kind kinds[] = {
    {"__kmpc_distribute_static_loop_", true, false},
    {"__kmpc_distribute_for_static_loop_", true, true},
    {"__kmpc_for_static_loop_", false, true},
};

// The iterations from `first` on, in steps of `stride`, that are below `end`.
struct share {
  LLVMValueRef first, end, stride;
};

// The start, end and stride of the caller's first piece of the whole.
static struct share divide(struct adapter *adapter, struct share whole, const char *routine,
                           enum ferry_schedule schedule, int chunk) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef one = LLVMConstInt(adapter->i64, 1, false);
  LLVMValueRef lower = build_local(adapter, adapter->i64);
  LLVMValueRef upper = build_local(adapter, adapter->i64);
  LLVMValueRef stride = build_local(adapter, adapter->i64);
  LLVMBuildStore(builder, whole.first, lower);
  LLVMBuildStore(builder, LLVMBuildSub(builder, whole.end, one, ""), upper);
  LLVMValueRef arguments[] = {LLVMConstNull(adapter->pointer),
                              LLVMConstNull(adapter->i32),
                              LLVMConstInt(adapter->i32, schedule, false),
                              build_local(adapter, adapter->i32),
                              lower,
                              upper,
                              stride,
                              one,
                              LLVMConstInt(adapter->i64, chunk, false)};
  call_runtime(builder, routine, adapter->none, arguments, COUNT_OF(arguments));
  return (struct share){
      LLVMBuildLoad2(builder, adapter->i64, lower, ""),
      LLVMBuildAdd(builder, LLVMBuildLoad2(builder, adapter->i64, upper, ""), one, ""),
      LLVMBuildLoad2(builder, adapter->i64, stride, "")};
}

static struct share build_share(struct adapter *adapter, const struct kind *kind, bool is_ordered,
                                LLVMValueRef count) {
  LLVMValueRef one = LLVMConstInt(adapter->i64, 1, false);
  struct share share = {LLVMConstNull(adapter->i64), count, one};
  if (kind->spans_teams) {
    share = divide(adapter, share, "__kmpc_distribute_static_init_8u",
                   kind->spans_threads ? CLANG_DISTRIBUTE_CHUNKED : CLANG_DISTRIBUTE, 0);
    share.stride = one;
  }
  if (kind->spans_threads && !is_ordered) {
    struct share own = divide(adapter, share, "__kmpc_for_static_init_8u", CLANG_STATIC_CHUNKED, 1);
    share = (struct share){own.first, share.end, own.stride};
  }
  return share;
}

// Flang does not tell the runtime that a loop is `ordered`, so one thread runs it all. True if the
// body had such a region.
static bool remove_ordering(LLVMValueRef body) {
  bool is_ordered = false;
  FOR_EACH_INSTRUCTION (call, body)
    if (starts_with(callee_name(call), "__kmpc_ordered") ||
        starts_with(callee_name(call), "__kmpc_end_ordered")) {
      LLVMInstructionEraseFromParent(call);
      is_ordered = true;
    }
  return is_ordered;
}

// loop(captures, count) is: for (i = first; i < end; i += stride) body(i, captures);
static LLVMValueRef build_loop(struct adapter *adapter, const struct kind *kind, LLVMValueRef body,
                               LLVMTypeRef index_type) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef loop = start_function(adapter, body, "_loop", adapter->none,
                                     (LLVMTypeRef[]){adapter->pointer, index_type}, 2);
  LLVMBasicBlockRef start = LLVMGetInsertBlock(builder);
  LLVMBasicBlockRef test = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  LLVMBasicBlockRef turn = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  bool is_ordered = remove_ordering(body);
  struct share share = build_share(adapter, kind, is_ordered,
                                   LLVMBuildZExt(builder, LLVMGetParam(loop, 1), adapter->i64, ""));
  if (is_ordered)
    LLVMBuildCondBr(
        builder,
        LLVMBuildIsNull(builder, call_runtime(builder, "omp_get_thread_num", adapter->i32, NULL, 0),
                        ""),
        test, end);
  else
    LLVMBuildBr(builder, test);

  LLVMPositionBuilderAtEnd(builder, test);
  LLVMValueRef index = LLVMBuildPhi(builder, adapter->i64, "");
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, share.end, ""), turn, end);

  LLVMPositionBuilderAtEnd(builder, turn);
  LLVMValueRef arguments[] = {LLVMBuildTrunc(builder, index, index_type, ""),
                              LLVMGetParam(loop, 0)};
  build_call(adapter, body, arguments);
  LLVMValueRef next = LLVMBuildNUWAdd(builder, index, share.stride, "");
  LLVMAddIncoming(index, (LLVMValueRef[]){share.first, next}, (LLVMBasicBlockRef[]){start, turn},
                  2);
  LLVMBuildBr(builder, test);

  LLVMPositionBuilderAtEnd(builder, end);
  LLVMBuildRetVoid(builder);
  return loop;
}

// Flang asks for the number of threads on the runtime's behalf. The plugin would take that for the
// program's question.
static void erase_if_unused(LLVMValueRef value) {
  if (LLVMGetFirstUse(value) ||
      !(LLVMIsACastInst(value) || starts_with(callee_name(value), "omp_get_num_threads")))
    return;
  LLVMValueRef source = LLVMGetOperand(value, 0);
  LLVMInstructionEraseFromParent(value);
  erase_if_unused(source);
}

static void expand(struct adapter *adapter, const struct kind *kind, LLVMValueRef call) {
  LLVMValueRef count = LLVMGetOperand(call, LOOP_COUNT);
  LLVMValueRef loop = build_loop(adapter, kind, LLVMGetOperand(call, LOOP_BODY), LLVMTypeOf(count));
  LLVMPositionBuilderBefore(adapter->builder, call);
  build_call(adapter, loop, (LLVMValueRef[]){LLVMGetOperand(call, LOOP_CAPTURES), count});
  // Flang emits no barrier after `do`, with `nowait` or without.
  if (!kind->spans_teams) {
    LLVMValueRef arguments[] = {LLVMGetOperand(call, LOOP_IDENT), LLVMConstNull(adapter->i32)};
    mark_call(adapter,
              call_runtime(adapter->builder, "__kmpc_barrier", adapter->none, arguments, 2),
              "convergent");
  }
  LLVMValueRef threads = LLVMGetOperand(call, LOOP_THREADS);
  LLVMInstructionEraseFromParent(call);
  erase_if_unused(threads);
}

struct status expand_loops(struct adapter *adapter) {
  for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
    FOR_EACH_CALL (call, adapter->module, kind->prefix)
      expand(adapter, kind, call);
  FOR_EACH_CALL (call, adapter->module, "__kmpc_ordered")
    return fail(STATUS_FAILED,
                "on a device, the `ordered` region in %s must be in the procedure of its loop",
                name_of(function_of(call)));
  return OK;
}
