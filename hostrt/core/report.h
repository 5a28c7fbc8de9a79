// Messages to the user, each with the source position of the construct at hand.
#ifndef FERRY_REPORT_H
#define FERRY_REPORT_H

#include "support/status.h"

#include <stdbool.h>

// What the calling thread is doing on the program's behalf. Any member may be NULL.
struct activity {
  const char *construct; // "target update"
  const char *location;  // Clang's ";file;function;line;column;;"
  const char *kernel;    // the region's symbol, which has its function and line even without -g
  const void *caller;    // where the program's call returns to
  bool is_nowait;
  const struct construct *launched; // whose kernel this thread has launched, or is waiting for
};
extern _Thread_local struct activity activity;

// Clang's ";name;file;line;column;;" for a list item, or a variable's symbol, as "'name'".
// It is "a variable" without -g.
struct item_text {
  char text[128];
};
struct item_text item_text(const char *name);

bool has_debug_information(const struct activity *source);

// "file.c:12", or without -g "line 12, in main" for a region. Empty if nothing is known.
struct position_text {
  char text[1100];
};
struct position_text position_text(const struct activity *source);

__attribute__((format(printf, 1, 2))) void notice(const char *format, ...);

// Ends the program. If several threads fail at once, one is heard.
__attribute__((format(printf, 1, 2))) _Noreturn void fatal(const char *format, ...);

// Ends the program with "cannot <action>: <why>" unless all went well.
static inline void require(struct status status, const char *action) {
  if (status.code != STATUS_OK)
    fatal("cannot %s: %s", action, status.text);
}

#endif
