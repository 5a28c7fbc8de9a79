// Adds the calls of hooks.h to a module, and makes its variables objects.
#ifndef FERRY_CHECK_INSTRUMENT_H
#define FERRY_CHECK_INSTRUMENT_H

#include "backend/sim/rewrite.h"

void instrument_functions(struct rewriter *rewriter);

// Puts a gap after each variable, and lists them all in the module for the next two.
void instrument_variables(struct rewriter *rewriter);
struct status variables_add(const struct program *program);
void variables_remove(const struct program *program);

#endif
