// For programs that are meant to fail.
#ifndef FERRY_TEST_ERRORS_H
#define FERRY_TEST_ERRORS_H

#include "offload.h"

#include <string.h>

// Goes just before the faulty construct, so that a test cannot pass by failing earlier.
static inline void checkpoint(void) { fputs("checkpoint\n", stderr); }

// The same, after a region has run. The simulator has then announced itself, and the error is the
// very next line.
static inline void checkpoint_on_device(void) {
  verdict();
  checkpoint();
}

// The first error ends a program, so one with several cases takes the name of one as its argument.
#define IS_CASE(name) (argc > 1 && strcmp(argv[1], name) == 0)

#endif
