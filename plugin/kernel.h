// What the passes learn about a kernel, and what they do with it. Sets of
// parameters are masks of their indices.
#ifndef FERRY_PLUGIN_KERNEL_H
#define FERRY_PLUGIN_KERNEL_H

#include "jit/values.h"
#include "plugin.h"

#include <ferry/layout.h>

// Longer code has loads enough in flight, and a variant would only take twice the time to compile.
enum { MOST_INSTRUCTIONS = 600 };

enum { SCHEDULE = 2, LOWER = 4, UPPER = 5, STRIDE = 6, CHUNK = 8 }; // a static loop's arguments

// What an SPMD kernel and its parallel region do to memory other than their own stacks.
struct survey {
  LLVMValueRef fork; // its one call to start a region
  bool is_opaque;    // it may do anything: the rest is not known
  uint64_t reads, writes;
  bool reads_elsewhere, writes_elsewhere; // than through a parameter
  uint64_t widest_element;                // of those that it indexes, in bytes
  size_t instructions;
};
struct survey survey_kernel(LLVMValueRef kernel);

// A kernel with sequential code between its regions.
struct nest {
  size_t regions, reductions, instructions;
  bool minds_threads; // it may ask for a number of threads, or how many there are
  bool minds_limit;   // it may do more than have regions with a constant `num_threads`
  int threads_asked;  // the largest such
};
struct nest survey_nest(LLVMValueRef kernel);

// The branch back to the start of the function's loop; NULL if it has several.
LLVMValueRef only_latch(LLVMValueRef function);
// The call that starts the kernel's one `distribute` loop; NULL if there is none.
LLVMValueRef distribute_call(LLVMValueRef kernel);
// Whether the loop of a combined construct has inner loops, or much code.
bool has_heavy_iterations(LLVMValueRef kernel);

// Whether the instruction reaches memory in another way than by a load, a store or a call.
bool is_unusual(LLVMValueRef instruction);
// Whether the call is arithmetic, or a hint to the optimiser.
bool is_harmless(LLVMValueRef call);

// The variables of the league reduction, if all are scalars that the kernel touches only there.
uint64_t find_results(LLVMValueRef kernel);
// Has the runtime fetch and deliver them. `releases`: the kernel may write to other memory too.
void reroute_results(LLVMValueRef kernel, uint64_t results, bool releases);

// Ask for so many iterations of a loop at once: one after the other, or mixed.
void ask_to_unroll(LLVMValueRef latch, unsigned count);
void ask_to_mix(LLVMValueRef latch, unsigned count);

// These add the kernel's variant for long loops, if that is worthwhile, and say so in the facts.
void add_combined_variant(LLVMValueRef kernel, const struct survey *survey,
                          struct ferry_kernel_facts *facts);
void add_nested_variant(LLVMValueRef kernel, const struct nest *nest,
                        struct ferry_kernel_facts *facts);

int warp_size_of(LLVMValueRef kernel);
// `wanted`, unless the program has set the bound on the kernel's threads.
int threads_or_bound(LLVMValueRef kernel, int wanted);
// Sets that bound, and returns the contents for the kernel's environment that go with it.
LLVMValueRef bound_threads(LLVMValueRef kernel, int threads);
// Lowers it to what the kernel's regions ask for.
void narrow_team(LLVMValueRef kernel, const struct nest *nest);

// Gives the divisions of the function's `collapse` loops this width. False if it has none.
bool finish_divisions(LLVMValueRef function, unsigned bits);

void set_attribute(LLVMValueRef kernel, const char *name, const char *text);
// A constant that the host finds by the kernel's name and this suffix.
LLVMValueRef add_companion(LLVMValueRef kernel, const char *suffix, LLVMValueRef contents);

#endif
