#include "instrument.h"
#include "backend/sim/builtins.h"
#include "hooks.h"
#include "jit/bitcode.h"
#include "jit/values.h"
#include "sites.h"
#include "uses.h"

enum { SPACE_CONSTANT = 4 };

struct instrumenter {
  struct rewriter *rewriter;
  LLVMValueRef function;
  LLVMTargetDataRef layout;
  struct site_reader sites;
};

static LLVMValueRef integer(const struct instrumenter *self, uint64_t value) {
  return LLVMConstInt(LLVMInt64TypeInContext(self->rewriter->context), value, false);
}

// The value's bits, in 64.
static LLVMValueRef bits_of(const struct instrumenter *self, LLVMValueRef value) {
  LLVMBuilderRef builder = self->rewriter->builder;
  LLVMContextRef context = self->rewriter->context;
  LLVMTypeRef type = LLVMTypeOf(value), i64 = LLVMInt64TypeInContext(context);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return LLVMBuildPtrToInt(builder, value, i64, "");
  LLVMTypeRef narrow = LLVMIntTypeInContext(context, LLVMSizeOfTypeInBits(self->layout, type));
  return LLVMBuildZExt(builder, LLVMBuildBitCast(builder, value, narrow, ""), i64, "");
}

// The last two may be NULL, for a hook that lacks them.
static void call_hook(struct instrumenter *self, void *hook, LLVMValueRef pointer, uint32_t tag,
                      LLVMValueRef third, LLVMValueRef fourth) {
  struct rewriter *rewriter = self->rewriter;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(rewriter->context);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(rewriter->context);
  LLVMTypeRef types[] = {i64, i32, i64, i64};
  LLVMValueRef arguments[] = {
      pointer ? bits_of(self, pointer) : LLVMGetPoison(i64),
      LLVMConstInt(i32, tag | (site_number(&self->sites, pointer) & TAG_SITE), false),
      third ? bits_of(self, third) : NULL, fourth ? bits_of(self, fourth) : NULL};
  unsigned count = 2 + !!third + !!fourth;
  LLVMBuildCall2(rewriter->builder,
                 LLVMFunctionType(LLVMVoidTypeInContext(rewriter->context), types, count, false),
                 host_address(rewriter, hook), arguments, count, "");
}

// --- Loads and stores ---

static size_t size_of(const struct instrumenter *self, LLVMValueRef value) {
  return LLVMStoreSizeOfType(self->layout, LLVMTypeOf(value));
}

static bool needs_check(const struct instrumenter *self, LLVMValueRef pointer) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
  return space != SPACE_PRIVATE && space != SPACE_CONSTANT &&
         !LLVMIsAAllocaInst(place_of(pointer, self->layout).base);
}

// The optimiser may read a variable ahead of the condition that guards it, if it knows that the
// memory is there.
static bool may_be_speculative(const struct instrumenter *self, LLVMValueRef load) {
  int parameter = parameter_index(place_accessed(load).base);
  return self->sites.has_moved &&
         (parameter < 0 || LLVMGetEnumAttributeAtIndex(self->function, parameter + 1,
                                                       attribute_kind("dereferenceable")));
}

static void check_read(struct instrumenter *self, LLVMValueRef pointer, uint32_t tag, size_t size) {
  if (hook_for_read(size))
    call_hook(self, hook_for_read(size), pointer, tag, NULL, NULL);
  else
    call_hook(self, (void *)hook_read, pointer, tag, integer(self, size), NULL);
}

// The optimiser makes a vector of neighbouring reads, each of which needs a value.
static void instrument_load(struct instrumenter *self, LLVMValueRef load) {
  LLVMValueRef pointer = LLVMGetOperand(load, 0);
  LLVMTypeRef type = LLVMTypeOf(load);
  if (may_be_speculative(self, load)) {
    call_hook(self, (void *)hook_glance, pointer, 0, integer(self, size_of(self, load)), NULL);
    return;
  }
  uint32_t tag = TAG_READS | (sets_bit_field(load) ? TAG_MERGES : 0) |
                 (may_be_part_of_copy(load) ? TAG_PARTIAL : 0);
  size_t size = size_of(self, load), step = size;
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && size >= 4 * LLVMGetVectorSize(type))
    step = size / LLVMGetVectorSize(type);
  for (size_t offset = 0; offset < size; offset += step) {
    LLVMValueRef index = integer(self, offset);
    LLVMTypeRef byte = LLVMInt8TypeInContext(self->rewriter->context);
    check_read(self,
               offset ? LLVMBuildGEP2(self->rewriter->builder, byte, pointer, &index, 1, "")
                      : pointer,
               tag, step);
  }
}

static bool is_small(const struct instrumenter *self, LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  return size_of(self, value) <= 8 && kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
         kind != LLVMVectorTypeKind;
}

static void instrument_store(struct instrumenter *self, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);
  size_t size = size_of(self, value);
  if (is_small(self, value) && hook_for_write(size)) {
    call_hook(self, hook_for_write(size), pointer, 0, value, NULL);
    return;
  }
  LLVMValueRef copy = add_local(self->function, LLVMTypeOf(value));
  LLVMBuildStore(self->rewriter->builder, value, copy);
  call_hook(self, (void *)hook_copy, pointer, 0, copy, integer(self, size));
}

// --- Atomic operations ---

// The device runtime frees a lock with a fence and then a store of 64 zero bits.
static bool unlocks(const struct instrumenter *self, LLVMValueRef store) {
  if (!LLVMIsAStoreInst(store) || !is_constant(LLVMGetOperand(store, 0), 0) ||
      size_of(self, LLVMGetOperand(store, 0)) != 8)
    return false;
  LLVMValueRef before = LLVMGetPreviousInstruction(store);
  while (before && !LLVMIsAFenceInst(before) && pointer_operand(before) < 0)
    before = LLVMGetPreviousInstruction(before);
  return before && LLVMIsAFenceInst(before);
}

// GPU code often passes flags through volatile variables, so those count as atomic.
static void instrument_atomic(struct instrumenter *self, LLVMValueRef operation,
                              LLVMValueRef pointer) {
  bool is_load = LLVMIsALoadInst(operation), is_store = LLVMIsAStoreInst(operation);
  LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(operation)
                                    ? LLVMGetCmpXchgSuccessOrdering(operation)
                                    : LLVMGetOrdering(operation);
  uint32_t tag = TAG_ATOMIC | (is_store ? 0 : TAG_READS) | (is_load ? 0 : TAG_WRITES) |
                 (!is_load && ordering >= LLVMAtomicOrderingRelease ? TAG_RELEASES : 0) |
                 (unlocks(self, operation) ? TAG_UNLOCKS : 0);
  LLVMValueRef value = is_load ? operation : LLVMGetOperand(operation, !is_store);
  LLVMValueRef stored = is_store && is_small(self, value) ? value : integer(self, 0);
  call_hook(self, (void *)hook_atomic, pointer, tag, stored, integer(self, size_of(self, value)));
  if (is_store)
    return;
  LLVMPositionBuilderBefore(self->rewriter->builder, LLVMGetNextInstruction(operation));
  call_hook(self, (void *)hook_acquire, pointer, 0, NULL, NULL);
}

// --- Calls ---

#define VISIT "check.visit"
#define RECURSES "check.recurses"

static unsigned recursion_mark(LLVMValueRef call) {
  return LLVMGetMDKindIDInContext(context_of(call), RECURSES, strlen(RECURSES));
}

// A search in depth meets each cycle of direct calls at one of its calls, at least.
static void mark_recursive_calls(LLVMValueRef function) {
  if (*function_attribute(function, VISIT))
    return;
  LLVMAddTargetDependentFunctionAttr(function, VISIT, "open");
  FOR_EACH_INSTRUCTION (call, function) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (!callee || !LLVMIsAFunction(callee) || LLVMIsDeclaration(callee))
      continue;
    if (strcmp(function_attribute(callee, VISIT), "open") == 0)
      LLVMSetMetadata(
          call, recursion_mark(call),
          LLVMMetadataAsValue(context_of(call), LLVMMDNodeInContext2(context_of(call), NULL, 0)));
    mark_recursive_calls(callee);
  }
  LLVMAddTargetDependentFunctionAttr(function, VISIT, "closed");
}

// Whether the lane may wait or fail in there, or touch memory from code that has no lines.
static bool needs_position(LLVMValueRef callee) {
  if (!LLVMIsAFunction(callee))
    return !LLVMIsAConstant(callee);
  const char *name = name_of(callee);
  return !LLVMIsDeclaration(callee) ||
         (starts_with(name, "sim.") && (strstr(name, ".bar") || strstr(name, ".sync")));
}

// The call itself copies these.
static void read_arguments(struct instrumenter *self, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMAttributeRef copy = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
    if (copy && needs_check(self, LLVMGetOperand(call, i)))
      check_read(self, LLVMGetOperand(call, i), TAG_READS,
                 LLVMABISizeOfType(self->layout, LLVMGetTypeAttributeValue(copy)));
  }
}

// What a function of the host's libm stores through its pointers; NULL if this calls none.
static LLVMTypeRef math_output_type(struct instrumenter *self, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!LLVMIsAConstantExpr(callee) || LLVMGetNumArgOperands(call) < 2)
    return NULL;
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
  if (LLVMGetTypeKind(type) != LLVMFloatTypeKind && LLVMGetTypeKind(type) != LLVMDoubleTypeKind)
    return NULL;
  static const char *const with_int[] = {"frexp", "frexpf", "remquo", "remquof"};
  for (size_t i = 0; i < COUNT_OF(with_int); i++)
    if (callee == host_address(self->rewriter, find_math_function(with_int[i])))
      return LLVMInt32TypeInContext(self->rewriter->context);
  return type;
}

// That library is not instrumented. So it writes to the stack, and the caller passes that on.
static void store_math_outputs(struct instrumenter *self, LLVMValueRef call, LLVMTypeRef type) {
  LLVMBuilderRef builder = self->rewriter->builder;
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef pointer = LLVMGetOperand(call, i);
    if (LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind || !needs_check(self, pointer))
      continue;
    LLVMValueRef local = add_local(self->function, type);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetOperand(call, i, LLVMBuildPointerCast(builder, local, LLVMTypeOf(pointer), ""));
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
    LLVMValueRef store = LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, local, ""), pointer);
    LLVMPositionBuilderBefore(builder, store);
    instrument_store(self, store);
  }
}

static void instrument_call(struct instrumenter *self, LLVMValueRef call) {
  const char *name = callee_name(call);
  bool copies = starts_with(name, "llvm.memcpy") || starts_with(name, "llvm.memmove");
  LLVMTypeRef math_output = math_output_type(self, call);
  read_arguments(self, call);
  if (math_output) {
    store_math_outputs(self, call, math_output);
  } else if (copies || starts_with(name, "llvm.memset")) {
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    if (copies && needs_check(self, from))
      call_hook(self, (void *)hook_read, from,
                TAG_READS | (is_optimised(self->function) ? TAG_PARTIAL : 0),
                LLVMGetOperand(call, 2), NULL);
    if (needs_check(self, to))
      call_hook(self, copies ? (void *)hook_copy : (void *)hook_fill, to, 0, from,
                LLVMGetOperand(call, 2));
  } else if (starts_with(name, "sim.nvvm.membar.")) {
    call_hook(self, (void *)hook_fence, NULL, 0, NULL, NULL);
  } else if (needs_position(LLVMGetCalledValue(call))) {
    call_hook(self, (void *)hook_call, NULL,
              LLVMGetMetadata(call, recursion_mark(call)) ? TAG_RECURSES : 0, NULL, NULL);
  }
}

static void instrument_instruction(struct instrumenter *self, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  bool modifies = opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
  int operand = modifies ? 0 : pointer_operand(instruction);
  if (operand < 0 && opcode != LLVMCall && opcode != LLVMFence)
    return;
  site_reader_advance(&self->sites, instruction);
  LLVMPositionBuilderBefore(self->rewriter->builder, instruction);
  if (opcode == LLVMCall)
    instrument_call(self, instruction);
  else if (opcode == LLVMFence && LLVMGetOrdering(instruction) != LLVMAtomicOrderingAcquire)
    call_hook(self, (void *)hook_fence, NULL, 0, NULL, NULL);
  else if (opcode == LLVMFence || !needs_check(self, LLVMGetOperand(instruction, operand)))
    return;
  else if (modifies || !is_plain(instruction))
    instrument_atomic(self, instruction, LLVMGetOperand(instruction, operand));
  else if (opcode == LLVMLoad)
    instrument_load(self, instruction);
  else
    instrument_store(self, instruction);
}

void instrument_functions(struct rewriter *rewriter) {
  FOR_EACH_FUNCTION (function, rewriter->module) {
    if (LLVMIsDeclaration(function) || starts_with(name_of(function), ENTRY_PREFIX))
      continue;
    mark_recursive_calls(function);
    struct instrumenter self = {rewriter, function, .layout = layout_of(function)};
    site_reader_open(&self.sites, function);
    FOR_EACH_INSTRUCTION (instruction, function)
      instrument_instruction(&self, instruction);
    site_reader_close(&self.sites);
  }
}
