// The hardware's geometry. These have a file of their own so that the calls which keep them alive
// until OpenMPOpt has run (see __ferry_serve_main_thread) are not inlined when the runtime is
// built.
#include "parallel.h"

// When OpenMPOpt makes a kernel SPMD, all threads run its sequential part, and each write in it is
// guarded by this question. OpenMPOpt puts a barrier after the write but none before, so a slow
// thread could take the new value for one that it was to read earlier. This is that barrier.
ENTRY int32_t __kmpc_get_hardware_thread_id_in_block(void) {
  if (__ferry_mode == FERRY_MODE_GENERIC_SPMD && nesting().level == 0)
    gpu_aligned_barrier();
  return (int32_t)gpu_thread();
}

// In an SPMD kernel Clang asks this for one purpose: the chunk of a `distribute` that has no
// dist_schedule clause. That chunk is the implementation's choice, and a multiple of the team's
// width saves a fork, a join and a team reduction for every iteration of a thread. The factor is 1
// in other kernels. An explicit chunk never passes through here, so it is kept as written.
ENTRY int32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return (int32_t)(gpu_threads() * launch().chunk_factor);
}

ENTRY int32_t __kmpc_get_hardware_num_blocks(void) { return (int32_t)gpu_teams(); }

// OpenMPOpt adds calls to this after the linker has dropped what nothing calls.
__attribute__((used, retain)) ENTRY int32_t __kmpc_get_warp_size(void) {
  return (int32_t)gpu_warp_size();
}
