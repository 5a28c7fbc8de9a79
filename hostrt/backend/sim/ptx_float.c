// PTX's floating-point instructions, which libdevice is made of. An intrinsic and a line of inline
// assembly spell one alike, as in "fma.rz.ftz", and the call's types say the rest. An approximate
// instruction gets the correctly rounded result.
#include "rewrite.h"

#include <fenv.h>
#include <llvm-c/Target.h>
#include <tgmath.h>

#pragma STDC FENV_ACCESS ON

// clang-format off
#define OPERATIONS(X)                                                                              \
  X(add, a + b) X(sub, a - b) X(mul, (a) * b) X(div, a / b) X(fma, fma(a, b, c)) X(rcp, 1 / a)     \
  X(sqrt, sqrt(a)) X(rsqrt, 1 / sqrt(a)) X(sin, sin(a)) X(cos, cos(a)) X(lg2, log2(a))             \
  X(ex2, exp2(a)) X(floor, floor(a)) X(ceil, ceil(a)) X(trunc, trunc(a)) X(round, rint(a))         \
  X(fabs, fabs(a)) X(fmin, fmin(a, b)) X(fmax, fmax(a, b)) X(saturate, a > 0 ? MIN(a, 1) : 0)
// clang-format on

#define DEFINE(name, value)                                                                        \
  static float name##_float(float a, float b, float c) { return value; }                           \
  static double name##_double(double a, double b, double c) { return value; }
OPERATIONS(DEFINE)

#define ROW(name, value) {#name, name##_float, name##_double},
static const struct {
  const char *name;
  float (*on_float)(float, float, float);
  double (*on_double)(double, double, double);
} operations[] = {OPERATIONS(ROW)};

// A conversion's name is two of these around a "2".
enum type { FLOAT, DOUBLE, INT32, UINT32, INT64, UINT64, TYPES };
static const char *const type_names[] = {"f", "d", "i", "ui", "ll", "ull"};

static const struct {
  const char *name;
  int mode;
} roundings[] = {
    {"rn", FE_TONEAREST}, {"rz", FE_TOWARDZERO}, {"rm", FE_DOWNWARD}, {"rp", FE_UPWARD}};

// Passed to evaluate() as a constant.
union instruction {
  struct {
    uint8_t operation; // CONVERSION, or an index
    uint8_t from, to, rounding;
    bool flushes; // subnormal floats to zero
  };
  uint64_t bits;
};
enum { CONVERSION = COUNT_OF(operations), MOST_OPERANDS = 3 };

union value {
  uint64_t bits;
  float as_float;
  double as_double;
};

// --- At run time ---

static float flushed(union instruction instruction, float x) {
  return instruction.flushes && fpclassify(x) == FP_SUBNORMAL ? copysign(0.0f, x) : x;
}

// A long double holds a value of any of the types exactly.
static long double widen(union instruction instruction, union value x) {
  switch (instruction.from) {
  case FLOAT:
    return flushed(instruction, x.as_float);
  case DOUBLE:
    return x.as_double;
  case INT32:
    return (int32_t)x.bits;
  case INT64:
    return (int64_t)x.bits;
  default:
    return x.bits;
  }
}

// PTX clamps to the integer's range, and fixes what becomes of a NaN.
static uint64_t to_integer(union instruction instruction, long double x) {
  static const long double ranges[TYPES][2] = {[INT32] = {INT32_MIN, INT32_MAX},
                                               [UINT32] = {0, UINT32_MAX},
                                               [INT64] = {INT64_MIN, INT64_MAX},
                                               [UINT64] = {0, UINT64_MAX}};
  if (isnan(x))
    return instruction.to >= INT64 ? 1ull << 63 : instruction.from == DOUBLE ? 1ull << 31 : 0;
  x = fmin(fmax(rint(x), ranges[instruction.to][0]), ranges[instruction.to][1]);
  return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
}

static union value compute(union instruction instruction, union value a, union value b,
                           union value c) {
  union value result = {0};
  bool converts = instruction.operation == CONVERSION;
  if (instruction.to == FLOAT)
    result.as_float = flushed(instruction, converts ? (float)widen(instruction, a)
                                                    : operations[instruction.operation].on_float(
                                                          flushed(instruction, a.as_float),
                                                          flushed(instruction, b.as_float),
                                                          flushed(instruction, c.as_float)));
  else if (instruction.to == DOUBLE)
    result.as_double =
        converts
            ? (double)widen(instruction, a)
            : operations[instruction.operation].on_double(a.as_double, b.as_double, c.as_double);
  else
    result.bits = to_integer(instruction, widen(instruction, a));
  return result;
}

static union value evaluate(union instruction instruction, union value a, union value b,
                            union value c) {
  if (!instruction.rounding)
    return compute(instruction, a, b, c);
  fesetround(roundings[instruction.rounding].mode);
  union value result = compute(instruction, a, b, c);
  fesetround(FE_TONEAREST);
  return result;
}

// --- Rewriting ---

// Steps over the next word, if it is this one.
static bool take(const char **text, const char *word, char separator) {
  size_t length = strlen(word);
  if (!starts_with(*text, word) || ((*text)[length] && (*text)[length] != separator))
    return false;
  *text += length + ((*text)[length] != '\0');
  return true;
}

static bool take_type(const char **text, char separator, uint8_t *type) {
  for (*type = 0; *type < TYPES; ++*type)
    if (take(text, type_names[*type], separator))
      return true;
  return false;
}

static bool parse(const char *text, LLVMTypeKind result, union instruction *parsed) {
  while (parsed->operation < CONVERSION && !take(&text, operations[parsed->operation].name, '.'))
    parsed->operation++;
  if (parsed->operation == CONVERSION) {
    if (!take_type(&text, '2', &parsed->from) || !take_type(&text, '.', &parsed->to))
      return false;
  } else if (result == LLVMFloatTypeKind || result == LLVMDoubleTypeKind) {
    parsed->from = parsed->to = result == LLVMFloatTypeKind ? FLOAT : DOUBLE;
  } else {
    return false;
  }
  take(&text, "approx", '.');
  for (size_t i = 0; i < COUNT_OF(roundings); i++)
    parsed->rounding = take(&text, roundings[i].name, '.') ? i : parsed->rounding;
  parsed->flushes = take(&text, "ftz", '.');
  static const char *const endings[] = {"", "f", "d", "f32", "f64"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (strcmp(text, endings[i]) == 0)
      return true;
  return false;
}

static LLVMTypeRef integer_like(struct rewriter *rewriter, LLVMTypeRef type) {
  return LLVMIntTypeInContext(
      rewriter->context, LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(rewriter->module), type));
}

bool rewrite_ptx_float(struct rewriter *rewriter, LLVMValueRef call, const char *mnemonic) {
  LLVMTypeRef type = LLVMTypeOf(call);
  union instruction instruction = {.bits = 0};
  if (!parse(mnemonic, LLVMGetTypeKind(type), &instruction))
    return false;

  LLVMBuilderRef builder = rewriter->builder;
  LLVMTypeRef i64 = LLVMInt64TypeInContext(rewriter->context);
  LLVMTypeRef parameters[] = {i64, i64, i64, i64};
  LLVMValueRef arguments[1 + MOST_OPERANDS] = {LLVMConstInt(i64, instruction.bits, false)};
  for (unsigned i = 0; i < MOST_OPERANDS; i++) {
    LLVMValueRef operand =
        i < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, i) : LLVMConstNull(i64);
    operand = LLVMBuildBitCast(builder, operand, integer_like(rewriter, LLVMTypeOf(operand)), "");
    arguments[1 + i] = LLVMBuildIntCast2(builder, operand, i64, false, "");
  }
  LLVMValueRef result =
      LLVMBuildCall2(builder, LLVMFunctionType(i64, parameters, COUNT_OF(parameters), false),
                     host_address(rewriter, (void *)evaluate), arguments, COUNT_OF(arguments), "");
  result = LLVMBuildIntCast2(builder, result, integer_like(rewriter, type), false, "");
  LLVMReplaceAllUsesWith(call, LLVMBuildBitCast(builder, result, type, ""));
  LLVMInstructionEraseFromParent(call);
  return true;
}
