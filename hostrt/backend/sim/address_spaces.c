// Team-shared and private memory. On the CPU a pointer of any address space is a plain address, and
// a team-shared variable is at a fixed offset in the block of the team that is running.
#include "builtins.h"
#include "rewrite.h"

#include <llvm-c/Target.h>

struct placement {
  LLVMValueRef variable;
  uint64_t offset;
};

struct placer {
  struct rewriter *rewriter;
  VECTOR(struct placement) placements; // in the order of the variables' addresses
  LLVMValueRef block;                  // in the function at hand, once it needs it
};

static int compare_variables(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const struct placement *)a)->variable;
  uintptr_t second = (uintptr_t)((const struct placement *)b)->variable;
  return (first > second) - (first < second);
}

static unsigned space_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : 0;
}

static bool is_shared_variable(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && space_of(LLVMTypeOf(value)) == SPACE_SHARED;
}

static bool mentions_shared_variable(LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
    return is_shared_variable(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (mentions_shared_variable(LLVMGetOperand(value, i)))
      return true;
  return false;
}

static LLVMValueRef space_base(struct rewriter *rewriter, unsigned space) {
  const char *name = space == SPACE_SHARED ? BUILTIN_SHARED_BASE : BUILTIN_PRIVATE_BASE;
  return call_builtin(rewriter, name, LLVMPointerTypeInContext(rewriter->context, space), 0);
}

static LLVMValueRef offset_from(struct rewriter *rewriter, LLVMValueRef base, LLVMValueRef offset) {
  return LLVMBuildGEP2(rewriter->builder, LLVMInt8TypeInContext(rewriter->context), base, &offset,
                       1, "");
}

static LLVMValueRef variable_address(struct placer *placer, LLVMValueRef variable) {
  struct rewriter *rewriter = placer->rewriter;
  const struct placement *placement =
      bsearch(&(struct placement){.variable = variable}, placer->placements.at,
              placer->placements.count, sizeof *placement, compare_variables);
  if (!placer->block)
    placer->block = space_base(rewriter, SPACE_SHARED);
  return offset_from(
      rewriter, placer->block,
      LLVMConstInt(LLVMInt64TypeInContext(rewriter->context), placement->offset, false));
}

// Builds instructions that compute a constant, which is no constant once a variable in it moves.
static LLVMValueRef compute(struct placer *placer, LLVMValueRef constant) {
  if (!mentions_shared_variable(constant))
    return constant;
  if (is_shared_variable(constant))
    return variable_address(placer, constant);

  LLVMBuilderRef builder = placer->rewriter->builder;
  unsigned count = LLVMGetNumOperands(constant);
  LLVMValueRef operands[count];
  for (unsigned i = 0; i < count; i++)
    operands[i] = compute(placer, LLVMGetOperand(constant, i));
  if (!LLVMIsAConstantExpr(constant)) {
    LLVMTypeRef i32 = LLVMInt32TypeInContext(placer->rewriter->context);
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(constant));
    for (unsigned i = 0; i < count; i++)
      whole =
          LLVMIsAConstantVector(constant)
              ? LLVMBuildInsertElement(builder, whole, operands[i], LLVMConstInt(i32, i, false), "")
              : LLVMBuildInsertValue(builder, whole, operands[i], i, "");
    return whole;
  }
  LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  if (opcode == LLVMGetElementPtr)
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), operands[0], operands + 1,
                         count - 1, "");
  return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "")
                    : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

// Addresses are computed on entry, which is before any use, a phi's too. A phi that lists a block
// twice needs the same value both times.
static void place_in_function(struct placer *placer, LLVMValueRef function) {
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function));
  LLVMPositionBuilderBefore(placer->rewriter->builder, first);
  placer->block = NULL;
  FOR_EACH_INSTRUCTION (instruction, function) {
    int count = LLVMGetNumOperands(instruction);
    for (int i = 0; i < count; i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      LLVMValueRef computed = compute(placer, operand);
      for (int j = i; computed != operand && j < count; j++)
        if (LLVMGetOperand(instruction, j) == operand)
          LLVMSetOperand(instruction, j, computed);
    }
  }
}

// amdgcn's linker has fixed the offsets already, and lets different kernels' variables overlap.
static void choose_offset(struct placer *placer, LLVMValueRef variable) {
  struct rewriter *rewriter = placer->rewriter;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(rewriter->module);
  size_t *end = &rewriter->program->shared_bytes;
  uint64_t offset =
      integer_metadata(rewriter, variable, "absolute_symbol",
                       round_up(*end, LLVMPreferredAlignmentOfGlobal(layout, variable)));
  *end = MAX(*end, offset + LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable)));
  PUSH(placer->placements, (struct placement){variable, offset});
}

// Every array without a size names the launch's dynamic memory, which follows all variables.
static bool is_dynamic(struct rewriter *rewriter, LLVMValueRef variable) {
  return LLVMIsDeclaration(variable) &&
         !LLVMABISizeOfType(LLVMGetModuleDataLayout(rewriter->module),
                            LLVMGlobalGetValueType(variable));
}

void place_shared_variables(struct rewriter *rewriter) {
  struct placer placer = {.rewriter = rewriter};
  FOR_EACH_GLOBAL (global, rewriter->module)
    if (is_shared_variable(global) && !is_dynamic(rewriter, global))
      choose_offset(&placer, global);
  size_t *end = &rewriter->program->shared_bytes;
  *end = round_up(*end, BACKEND_ALIGNMENT);
  FOR_EACH_GLOBAL (global, rewriter->module)
    if (is_shared_variable(global) && is_dynamic(rewriter, global))
      PUSH(placer.placements, (struct placement){global, *end});
  if (!placer.placements.count)
    return;
  qsort(placer.placements.at, placer.placements.count, sizeof(struct placement), compare_variables);
  FOR_EACH_FUNCTION (function, rewriter->module)
    if (!LLVMIsDeclaration(function))
      place_in_function(&placer, function);

  // What still names them is amdgcn's table of offsets.
  FOR_EACH (placement, placer.placements) {
    LLVMValueRef offset =
        LLVMConstInt(LLVMInt64TypeInContext(rewriter->context), placement->offset, false);
    LLVMReplaceAllUsesWith(placement->variable,
                           LLVMConstIntToPtr(offset, LLVMTypeOf(placement->variable)));
    LLVMDeleteGlobal(placement->variable);
  }
  free(placer.placements.at);
}

// --- amdgcn's 32-bit pointers ---

static bool is_narrow(LLVMValueRef value) {
  unsigned space = space_of(LLVMTypeOf(value));
  return space == SPACE_SHARED || space == SPACE_PRIVATE;
}

static LLVMValueRef to_offset(struct rewriter *rewriter, LLVMValueRef pointer) {
  LLVMBuilderRef builder = rewriter->builder;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(rewriter->context);
  LLVMValueRef base = space_base(rewriter, space_of(LLVMTypeOf(pointer)));
  return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, i32, ""),
                      LLVMBuildPtrToInt(builder, base, i32, ""), "");
}

static LLVMValueRef to_pointer(struct rewriter *rewriter, LLVMValueRef offset, LLVMTypeRef type) {
  return offset_from(rewriter, space_base(rewriter, space_of(type)), offset);
}

void narrow_pointer(struct rewriter *rewriter, LLVMValueRef instruction) {
  LLVMBuilderRef builder = rewriter->builder;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(rewriter->context);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMValueRef operand = LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
  LLVMValueRef replacement = NULL;
  LLVMPositionBuilderBefore(builder, instruction);
  if (opcode == LLVMStore && is_narrow(operand))
    LLVMSetOperand(instruction, 0, to_offset(rewriter, operand));
  else if (opcode == LLVMPtrToInt && is_narrow(operand))
    replacement = LLVMBuildIntCast2(builder, to_offset(rewriter, operand), type, false, "");
  else if (opcode == LLVMIntToPtr && is_narrow(instruction))
    replacement = to_pointer(rewriter, LLVMBuildIntCast2(builder, operand, i32, false, ""), type);
  else if (opcode == LLVMLoad && is_narrow(instruction))
    replacement = to_pointer(rewriter, LLVMBuildLoad2(builder, i32, operand, ""), type);
  if (replacement) {
    LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
  }
}
