// The unroll factor of reduce-copy for each GPU. A larger one has more loads in flight for each
// thread, and takes registers that would hold more threads.
#include "copy.h"

#include <string.h>

enum { DEFAULT_UNROLL = 4 };

// The first row that fits counts. bench/libraries/reduce.py prints the row of the GPU it runs on.
static const struct {
  const char *target;
  int least_processors, unroll;
} table[] = {
    {"sm_90", 132, 1},
    // These are RCCL's choices, and have not been measured with this kernel.
    {"gfx908", 0, 2},
    {"gfx942", 81, 2},
    {"gfx950", 0, 2},
};

int __ferry_unroll_for(const char *target, int processors) {
  size_t length = strcspn(target, ":");
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (strncmp(target, table[i].target, length) == 0 && !table[i].target[length] &&
        processors >= table[i].least_processors)
      return table[i].unroll;
  return DEFAULT_UNROLL;
}

int ferry_reduce_copy_unroll(int device) {
  const char *target = ferry_device_target(device);
  return target ? __ferry_unroll_for(target, ferry_device_processors(device)) : 0;
}
