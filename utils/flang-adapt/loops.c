// Flang hands a loop's body to the runtime, as a function of the iteration's number. OpenMPOpt does
// not look into those: it would take a kernel for one whose regions never nest, and could make none
// with a `distribute` loop SPMD. So the loops are written out here.
//
// Flang 22 drops `schedule` and `dist_schedule`, and passes 0 for every chunk. Neighbouring threads
// then get neighbouring iterations, which suits a GPU's memory.
#include "adapt.h"

enum { LOOP_IDENT, LOOP_BODY, LOOP_CAPTURES, LOOP_COUNT };

struct kind {
  const char *prefix;
  bool spans_teams, spans_threads;
};

static const struct kind kinds[] = {
    {"__kmpc_distribute_static_loop_", true, false},
    {"__kmpc_distribute_for_static_loop_", true, true},
    {"__kmpc_for_static_loop_", false, true},
};

struct share {
  LLVMValueRef first, stride;
};

static LLVMValueRef query(struct adapter *adapter, const char *routine) {
  return LLVMBuildZExt(adapter->builder,
                       call_runtime(adapter->builder, routine, adapter->i32, NULL, 0), adapter->i64,
                       "");
}

static void divide(struct adapter *adapter, struct share *share, const char *id, const char *size) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef members = query(adapter, size);
  LLVMValueRef start = LLVMBuildMul(builder, share->first, members, "");
  share->first = LLVMBuildAdd(builder, start, query(adapter, id), "");
  share->stride = LLVMBuildMul(builder, share->stride, members, "");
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

// loop(captures, count) is: for (i = first; i < count; i += stride) body(i, captures);
static LLVMValueRef build_loop(struct adapter *adapter, const struct kind *kind, LLVMValueRef body,
                               LLVMTypeRef index_type) {
  LLVMBuilderRef builder = adapter->builder;
  LLVMValueRef loop = start_function(adapter, body, "_loop", adapter->none,
                                     (LLVMTypeRef[]){adapter->pointer, index_type}, 2);
  LLVMBasicBlockRef start = LLVMGetInsertBlock(builder);
  LLVMBasicBlockRef test = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  LLVMBasicBlockRef turn = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(adapter->context, loop, "");
  struct share share = {LLVMConstNull(adapter->i64), LLVMConstInt(adapter->i64, 1, false)};
  if (kind->spans_teams)
    divide(adapter, &share, "omp_get_team_num", "omp_get_num_teams");
  bool is_ordered = remove_ordering(body);
  if (kind->spans_threads && !is_ordered)
    divide(adapter, &share, "omp_get_thread_num", "omp_get_num_threads");
  LLVMValueRef count = LLVMBuildZExt(builder, LLVMGetParam(loop, 1), adapter->i64, "");
  if (is_ordered)
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, query(adapter, "omp_get_thread_num"), ""),
                    test, end);
  else
    LLVMBuildBr(builder, test);

  LLVMPositionBuilderAtEnd(builder, test);
  LLVMValueRef index = LLVMBuildPhi(builder, adapter->i64, "");
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, count, ""), turn, end);

  LLVMPositionBuilderAtEnd(builder, turn);
  LLVMValueRef arguments[] = {LLVMBuildTrunc(builder, index, index_type, ""),
                              LLVMGetParam(loop, 0)};
  build_call(adapter, body, arguments);
  LLVMValueRef next = LLVMBuildAdd(builder, index, share.stride, "");
  LLVMAddIncoming(index, (LLVMValueRef[]){share.first, next}, (LLVMBasicBlockRef[]){start, turn},
                  2);
  LLVMBuildBr(builder, test);

  LLVMPositionBuilderAtEnd(builder, end);
  LLVMBuildRetVoid(builder);
  return loop;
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
  LLVMInstructionEraseFromParent(call);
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
