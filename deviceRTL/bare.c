// The kernel language of <ompx.h>, which reads the hardware and none of the runtime's state.
#include "gpu.h"

ENTRY int ompx_thread_id(int axis) { return (int)__gpu_thread_id(axis); }
ENTRY int ompx_block_dim(int axis) { return (int)__gpu_num_threads(axis); }
ENTRY int ompx_block_id(int axis) { return (int)__gpu_block_id(axis); }
ENTRY int ompx_grid_dim(int axis) { return (int)__gpu_num_blocks(axis); }

ENTRY void ompx_sync_block(int ordering) { gpu_aligned_barrier(); }
ENTRY void ompx_sync_block_acq_rel(void) { gpu_aligned_barrier(); }
ENTRY void ompx_sync_block_divergent(int ordering) { gpu_unaligned_barrier(); }

ENTRY uint64_t ompx_ballot_sync(uint64_t lanes, int vote) { return __gpu_ballot(lanes, vote); }

#define DEFINE_SHUFFLE(suffix, type)                                                               \
  ENTRY type ompx_shfl_down_sync_##suffix(uint64_t lanes, type value, unsigned delta, int width) { \
    uint32_t words[sizeof value / sizeof(uint32_t)];                                               \
    __builtin_memcpy(words, &value, sizeof value);                                                 \
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)                                      \
      words[i] = gpu_shuffle_down(lanes, words[i], delta, min(gpu_warp_size(), width));            \
    __builtin_memcpy(&value, words, sizeof value);                                                 \
    return value;                                                                                  \
  }
DEFINE_SHUFFLE(i, int)
DEFINE_SHUFFLE(f, float)
DEFINE_SHUFFLE(l, long)
DEFINE_SHUFFLE(d, double)

// What ompx_dyn_cgroup_mem asks for. An array without a size is how both vendors name it.
extern __gpu_local _Alignas(16) char __ferry_dynamic_shared[];

ENTRY void *llvm_omp_target_dynamic_shared_alloc(void) { return (void *)__ferry_dynamic_shared; }
