// What the passes learn about a kernel, and what they do with it. Sets of
// parameters are masks of their indices.
#ifndef FERRY_PLUGIN_KERNEL_H
#define FERRY_PLUGIN_KERNEL_H

#include "jit/values.h"
#include "plugin.h"

#include <ferry/layout.h>

// What an SPMD kernel and its parallel region do to memory other than their own stacks.
struct survey {
  LLVMValueRef fork; // its one call to start a region
  bool is_opaque;    // it may do anything: the rest is not known
  uint64_t reads, writes;
  bool reads_elsewhere, writes_elsewhere; // than through a parameter
  size_t instructions;
};
struct survey survey_kernel(LLVMValueRef kernel);

// A kernel with sequential code between its regions.
struct nest {
  size_t regions, reductions, instructions;
  bool minds_threads; // it may ask for a number of threads, or how many there are
};
struct nest survey_nest(LLVMValueRef kernel);

// Whether the instruction reaches memory in another way than by a load, a store or a call.
bool is_unusual(LLVMValueRef instruction);
// Whether the call is arithmetic, or a hint to the optimiser.
bool is_harmless(LLVMValueRef call);

// The variables of the league reduction, if all are scalars that the kernel touches only there.
uint64_t find_results(LLVMValueRef kernel);
// Has the runtime fetch and deliver them. `releases`: the kernel may write to other memory too.
void reroute_results(LLVMValueRef kernel, uint64_t results, bool releases);

// These add the kernel's variant for long loops, if that is worthwhile, and say so in the facts.
void add_combined_variant(LLVMValueRef kernel, const struct survey *survey,
                          struct ferry_kernel_facts *facts);
void add_nested_variant(LLVMValueRef kernel, struct ferry_kernel_facts *facts);

// Gives the divisions of the function's `collapse` loops this width. False if it has none.
bool finish_divisions(LLVMValueRef function, unsigned bits);

void set_attribute(LLVMValueRef kernel, const char *name, const char *text);
void name_after(LLVMValueRef value, LLVMValueRef kernel, const char *suffix);
// A constant that the host finds by the kernel's name and this suffix.
LLVMValueRef add_companion(LLVMValueRef kernel, const char *suffix, LLVMValueRef contents);

#endif
