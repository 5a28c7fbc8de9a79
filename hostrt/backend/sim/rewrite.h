// Turns a GPU's LLVM module into one for this CPU. What a GPU does in hardware becomes a call to a
// builtin (builtins.h).
#ifndef FERRY_SIM_REWRITE_H
#define FERRY_SIM_REWRITE_H

#include "jit/ir.h"
#include "program.h"

// The entry of kernel K, which takes its arguments as an array, is ENTRY_PREFIX K.
#define ENTRY_PREFIX "sim.entry."

struct rewriter {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  struct program *program;
  uint32_t sites;
  uint32_t warp_size;
};

// Also fills in the program's kernels and variables.
struct status rewrite_module(struct rewriter *rewriter, const char *triple, const char *layout);

void add_constructor_kernels(struct rewriter *rewriter);

// Moves the team-shared variables into one block, of which each team has its own.
void place_shared_variables(struct rewriter *rewriter);
// Makes amdgcn's 32-bit pointers offsets whenever they are stored or taken for integers.
void narrow_pointer(struct rewriter *rewriter, LLVMValueRef instruction);

// These two replace a call, before which the builder must stand. The second leaves alone one whose
// mnemonic, such as "fma.rz.f", is not that of a floating-point instruction.
struct status rewrite_assembly(struct rewriter *rewriter, LLVMValueRef call);
bool rewrite_ptx_float(struct rewriter *rewriter, LLVMValueRef call, const char *mnemonic);

// The host's stand-in for a function of libm, libdevice or OCML, or NULL.
void *find_math_function(const char *name);
// A constant through which simulated code can call a function of the host.
LLVMValueRef host_address(struct rewriter *rewriter, void *function);

// Inserts a call at the builder's position. A builtin takes one 32-bit integer, or nothing.
LLVMValueRef call_builtin(struct rewriter *rewriter, const char *name, LLVMTypeRef result,
                          uint32_t argument);
void call_void_builtin(struct rewriter *rewriter, const char *name, uint32_t argument);

// The first operand of a function's or variable's metadata of this kind.
uint64_t integer_metadata(struct rewriter *rewriter, LLVMValueRef global, const char *kind,
                          uint64_t fallback);

#endif
