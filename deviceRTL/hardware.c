// The hardware's geometry. These have a file of their own so that the calls which keep them alive
// until OpenMPOpt has run (see __ferry_serve_main_thread) are not inlined when the runtime is
// built.
#include "parallel.h"
#include "workshare.h"

// When OpenMPOpt makes a kernel SPMD, all threads run its sequential part, and each write in it is
// guarded by this question. OpenMPOpt puts a barrier after the write but none before, so a slow
// thread could take the new value for one that it was to read earlier. This is that barrier.
ENTRY int32_t __kmpc_get_hardware_thread_id_in_block(void) {
  if (is_guarded_spmd() && is_in_unison()) {
    gpu_aligned_barrier();
    set_in_unison(false);
  }
  return (int32_t)gpu_thread();
}

// In a kernel that it has made SPMD, Clang asks this for two purposes. One is a critical section,
// which it announces just before. The other comes earlier, and is the chunk of a `distribute`
// without a dist_schedule clause, which is the implementation's choice. Chunks of one team's width
// would cost a fork, a join and a team reduction for every iteration of a thread. So the answer is
// one that no clause can give, by which workshare.c knows that it may choose.
ENTRY int32_t __kmpc_get_hardware_num_threads_in_block(void) {
  return is_native_spmd() && !__ferry_has_met_critical ? DEFAULT_CHUNK : (int32_t)gpu_threads();
}

ENTRY int32_t __kmpc_get_hardware_num_blocks(void) { return (int32_t)gpu_teams(); }

// OpenMPOpt adds calls to this after the linker has dropped what nothing calls.
__attribute__((used, retain)) ENTRY int32_t __kmpc_get_warp_size(void) {
  return (int32_t)gpu_warp_size();
}
