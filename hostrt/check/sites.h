// Places in the source, as numbers that instrumented code passes to the checker.
#ifndef FERRY_CHECK_SITES_H
#define FERRY_CHECK_SITES_H

#include "support/util.h"

#include <llvm-c/Types.h>

// That of the runtime, of a system header, or of code built without -g.
enum { NO_SITE = 0 };

// Equal texts are the same pointer.
struct site {
  const char *position; // "file:line"
  const char *variable; // that the address comes from, in quotes; NULL if unknown
};

// All NULL for NO_SITE.
struct site site_at(uint32_t number);

// The one on the later line.
uint32_t later_site(uint32_t a, uint32_t b);

// Reads one function's debug information.
struct site_reader {
  LLVMContextRef context;
  VECTOR(struct named_value) names;
  bool has_lines;
  bool has_moved;       // the instruction at hand is a load that the optimiser seems to have moved
  const char *position; // of the latest instruction that had one
};

void site_reader_open(struct site_reader *reader, LLVMValueRef function);
void site_reader_close(struct site_reader *reader);
// Must see each instruction in turn.
void site_reader_advance(struct site_reader *reader, LLVMValueRef instruction);
// The site of the instruction at hand. `pointer` may be NULL.
uint32_t site_number(const struct site_reader *reader, LLVMValueRef pointer);

// In quotes, as the source spells it if that is known.
const char *global_name(LLVMValueRef global);
// What that gives for the flag that says whether a static object has been constructed.
extern const char static_guard_name[];

// That of a list item, likewise; NULL if unknown.
const char *item_name(const char *name);

// A text that lasts for ever, and is the same pointer as any equal one.
__attribute__((format(printf, 1, 2))) const char *intern(const char *format, ...);

#endif
