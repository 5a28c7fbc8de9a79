#include "lifetime.h"

#include <stdbool.h>
#include <stdlib.h>

static _Atomic bool is_too_late;

static void note_shutdown(void) { is_too_late = true; }

__attribute__((constructor)) static void watch_for_shutdown(void) { atexit(note_shutdown); }

struct status begin_compiling(void) {
  return is_too_late ? fail(STATUS_FAILED, "the program is exiting, and LLVM can no longer compile "
                                           "it; use the device once before exit")
                     : OK;
}

void end_compiling(void) { watch_for_shutdown(); }
