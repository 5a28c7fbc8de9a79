// Inline assembly: the device runtime's and libdevice's. Any other is refused by name.
#include "builtins.h"
#include "rewrite.h"

#include <ctype.h>
#include <stdio.h>

// Two results of up to 64 bits come back in the registers of one wide integer.
typedef unsigned __int128 pair;

static pair pair_of(uint64_t low, uint64_t high) { return (pair)high << 64 | low; }

static pair add_128(uint64_t a, uint64_t a_high, uint64_t b, uint64_t b_high) {
  return pair_of(a, a_high) + pair_of(b, b_high);
}

static pair subtract_128(uint64_t a, uint64_t a_high, uint64_t b, uint64_t b_high) {
  return pair_of(a, a_high) - pair_of(b, b_high);
}

static pair multiply_64(uint64_t a, uint64_t b) { return (pair)a * b; }
static pair multiply_add_64(uint64_t a, uint64_t b, uint64_t c) { return (pair)a * b + c; }

static pair multiply_add_32(uint32_t a, uint32_t b, uint32_t c) {
  uint64_t result = (uint64_t)a * b + c;
  return pair_of((uint32_t)result, result >> 32);
}

static double select_unless_different(double a, double b, double yes, double no) {
  return __builtin_islessgreater(a, b) ? no : yes;
}

static uint32_t normalising_shift(uint32_t x) { return x ? __builtin_clz(x) : UINT32_MAX; }

// libdevice's integer and predicate sequences, known by hash_of() their text.
static const struct {
  uint64_t hash;
  void *function;
} sequences[] = {
    {0xf0e3d829094c06d8, (void *)add_128},
    {0xec89417d504ae246, (void *)subtract_128},
    {0x1d724357583f6e60, (void *)multiply_64},
    {0x455d88b631677ce5, (void *)multiply_add_64},
    {0xac96fb1a870a80ad, (void *)multiply_add_32},
    {0xdefe9c029192100f, (void *)select_unless_different},
    {0xc1514bf311d520ee, (void *)normalising_shift},
};

// FNV-1a, of all but white space.
static uint64_t hash_of(const char *text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *text; text++)
    hash = isspace(*text) ? hash : (hash ^ (uint8_t)*text) * 0x100000001b3;
  return hash;
}

// One instruction, with the call's operands in their order.
static bool rewrite_single(struct rewriter *rewriter, LLVMValueRef call, const char *text) {
  static const char *const operands[] = {"$0,$1;", "$0,$1,$2;", "$0,$1,$2,$3;"};
  unsigned index = LLVMGetNumArgOperands(call) - 1;
  char mnemonic[32];
  int length = 0;
  return index < COUNT_OF(operands) && sscanf(text, "%31s%n", mnemonic, &length) == 1 &&
         hash_of(text + length) == hash_of(operands[index]) &&
         rewrite_ptx_float(rewriter, call, mnemonic);
}

struct status rewrite_assembly(struct rewriter *rewriter, LLVMValueRef call) {
  size_t length;
  const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  for (size_t i = 0; i < COUNT_OF(sequences); i++) {
    if (sequences[i].hash == hash_of(text)) {
      unsigned callee = LLVMGetNumOperands(call) - 1;
      LLVMSetOperand(call, callee, host_address(rewriter, sequences[i].function));
      return OK;
    }
  }
  if (rewrite_single(rewriter, call, text))
    return OK;
  if (starts_with(text, "fence.") || starts_with(text, "membar."))
    LLVMBuildFence(rewriter->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
  else if (strcmp(text, "atom.acq_rel.gpu.add.u32 $0, [$1], 1;") == 0)
    LLVMReplaceAllUsesWith(call, LLVMBuildAtomicRMW(rewriter->builder, LLVMAtomicRMWBinOpAdd,
                                                    LLVMGetOperand(call, 0),
                                                    LLVMConstInt(LLVMTypeOf(call), 1, false),
                                                    LLVMAtomicOrderingAcquireRelease, false));
  else if (starts_with(text, "nanosleep."))
    call_void_builtin(rewriter, BUILTIN_YIELD, 0);
  else if (length || LLVMGetFirstUse(call))
    return fail(STATUS_FAILED, "the simulator does not support the inline assembly \"%s\"", text);
  LLVMInstructionEraseFromParent(call);
  return OK;
}
