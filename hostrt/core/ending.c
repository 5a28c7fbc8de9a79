#include "ending.h"
#include "report.h"

#include <unistd.h>

static _Atomic pid_t exiting_thread;

void note_ending(void) { exiting_thread = gettid(); }

// libomp waits for its helpers, which run the `nowait` constructs.
void stop_if_ending(void) {
  while (exiting_thread && exiting_thread != gettid() && !activity.is_nowait)
    pause();
}
