#include "observers.h"
#include "core/event.h"
#include "info.h"
#include "nvtx.h"
#include "ompt/callbacks.h"
#include "profile/profile.h"

// A program may change libomp's settings until it first uses it, and a tool's library may need the
// program's constructors to have run.
static void attach_tools(void) {
  nvtx_start();
  tool_connect();
}

void observers_start(void) {
  info_choose(settings()->info);
  if (settings()->profile)
    profile_start();
  observe_on_first_use(attach_tools);
}
