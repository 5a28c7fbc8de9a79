// One entry point, in a file of its own so that the call which keeps it alive until OpenMPOpt has
// run (see __ferry_serve_main_thread) is not inlined when the runtime is built.
#include "state.h"

// In an SPMD kernel Clang asks this for one purpose: the chunk of a `distribute` that has no
// dist_schedule clause. That chunk is the implementation's choice, and a multiple of the team's
// width saves a fork, a join and a team reduction for every iteration of a thread. The factor is 1
// in other kernels. An explicit chunk never passes through here, so it is kept as written.
ENTRY int32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return (int32_t)(gpu_threads() * launch().chunk_factor);
}
