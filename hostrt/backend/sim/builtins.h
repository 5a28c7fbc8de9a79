// The functions that simulated code calls where a GPU has an instruction or a register.
#ifndef FERRY_SIM_BUILTINS_H
#define FERRY_SIM_BUILTINS_H

#include <stdbool.h>
#include <stddef.h>

enum { SPACE_SHARED = 3, SPACE_PRIVATE = 5 };

// Calls that rewriting adds.
#define BUILTIN_SHARED_BASE "sim.shared_base"
#define BUILTIN_PRIVATE_BASE "sim.private_base"
#define BUILTIN_POLL "sim.poll"
#define BUILTIN_YIELD "sim.yield"
#define BUILTIN_SITE "sim.site" // numbers the next call, in the order of the program's text
// These two go around a call of a function that has such sites. The first numbers it likewise.
#define BUILTIN_ENTER "sim.enter"
#define BUILTIN_LEAVE "sim.leave"

struct builtin {
  const char *name; // "sim.X" stands in for the intrinsic "llvm.X"
  void *function;
  bool needs_site; // it takes the lanes that are at the same instruction
};

extern const struct builtin builtins[];
extern const size_t builtin_count;

// By its own name or its intrinsic's.
const struct builtin *find_builtin(const char *name);

#endif
