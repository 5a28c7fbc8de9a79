// The thin layer over nvptx and amdgcn: all that differs between them and <gpuintrin.h> lacks.
#ifndef FERRY_GPU_H
#define FERRY_GPU_H

#include <gpuintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Entry points are inlined whatever their size: their arguments are mostly constants, and the
// team's state folds away only in code that has become part of one kernel.
#define ENTRY __attribute__((always_inline))
#define INLINE static inline __attribute__((always_inline))

// For a name from the C library, which a program may have defined for the device itself.
#define REPLACEABLE __attribute__((weak))

// Defines a variable of which each team has its own. The hardware cannot initialise these.
#define TEAM_SHARED __attribute__((loader_uninitialized)) __gpu_local

enum { GPU_MAX_THREADS = 1024 };

#define SCOPE_TEAM __MEMORY_SCOPE_WRKGRP
#define SCOPE_DEVICE __MEMORY_SCOPE_DEVICE
#define SCOPE_SYSTEM __MEMORY_SCOPE_SYSTEM

// Atomics are relaxed and ordered by explicit fences: LLVM's nvptx back end drops the ordering
// of a read-modify-write.
#define gpu_load(pointer, scope) __scoped_atomic_load_n(pointer, __ATOMIC_RELAXED, scope)
#define gpu_store(pointer, value, scope)                                                           \
  __scoped_atomic_store_n(pointer, value, __ATOMIC_RELAXED, scope)
#define gpu_fetch_add(pointer, value, scope)                                                       \
  __scoped_atomic_fetch_add(pointer, value, __ATOMIC_RELAXED, scope)
#define gpu_compare_exchange(pointer, expected, value, scope)                                      \
  __scoped_atomic_compare_exchange_n(pointer, expected, value, false, __ATOMIC_RELAXED,            \
                                     __ATOMIC_RELAXED, scope)

// A value that LLVM's optimiser cannot see through. It costs no instruction.
INLINE uint32_t gpu_opaque(uint32_t value) { return __builtin_annotation(value, ""); }

INLINE uint32_t gpu_thread(void) { return __gpu_thread_id_x(); }
INLINE uint32_t gpu_threads(void) { return __gpu_num_threads_x(); }
INLINE uint32_t gpu_team(void) { return __gpu_block_id_x(); }
INLINE uint32_t gpu_teams(void) { return __gpu_num_blocks_x(); }

#if defined(__NVPTX__)

// Whether a lane that spins keeps the other lanes of its warp from running.
#define GPU_IS_LOCKSTEP false

INLINE uint32_t gpu_warp_size(void) { return 32; }

// Clang gives every nvptx fence system scope, which waits for the PCIe bus.
INLINE void gpu_fence(int scope) {
  if (scope == SCOPE_TEAM)
    __asm__ volatile("fence.acq_rel.cta;" ::: "memory");
  if (scope == SCOPE_DEVICE)
    __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
  if (scope == SCOPE_SYSTEM)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

// Lets the host see this thread's relaxed writes soon, and this thread the host's.
INLINE void gpu_flush_to_host(void) {}

INLINE void gpu_pause(void) { __asm__ volatile("nanosleep.u32 64;" ::: "memory"); }

INLINE void gpu_pause_for(uint32_t pauses) {
  __asm__ volatile("nanosleep.u32 %0;" ::"r"(64 * pauses) : "memory");
}

// Adds 1, releasing and acquiring at device scope. A fence on either side would wait twice.
INLINE uint32_t gpu_count_in(uint32_t *counter) {
  uint32_t before;
  __asm__ volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;"
                   : "=r"(before)
                   : "l"(counter)
                   : "memory");
  return before;
}

// Every thread of the team must reach this very instruction.
INLINE void gpu_aligned_barrier(void) { __gpu_sync_threads(); }

// Every thread of the team must reach one of these, not the same one. Barrier 0 is the aligned one.
INLINE void gpu_unaligned_barrier(void) { __nvvm_barrier_sync(1); }

// A barrier among some of the team's threads. False if the hardware has none for so many.
INLINE bool gpu_try_barrier_of(uint32_t threads) {
  if (threads % gpu_warp_size())
    return false;
  __nvvm_barrier_sync_cnt(2, threads);
  return true;
}

INLINE uint32_t gpu_shuffle_down(uint64_t lanes, uint32_t value, uint32_t delta, uint32_t width) {
  return __nvvm_shfl_sync_down_i32(lanes, value, delta, (32 - width) << 8 | 31);
}

// `lane` is one of `lanes`.
INLINE uint32_t gpu_shuffle(uint64_t lanes, uint32_t value, uint32_t lane) {
  return __nvvm_shfl_sync_idx_i32(lanes, value, lane, 31);
}

#elif defined(__AMDGPU__)

#define GPU_IS_LOCKSTEP true

INLINE uint32_t gpu_warp_size(void) { return __gpu_num_lanes(); }

// A release beyond the team may write the L2 cache back. LLVM 22 leaves out the wait for that
// unless the wave has another access under way, but keeps one that it is given.
INLINE void gpu_release(int scope) {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, scope);
  __builtin_amdgcn_s_waitcnt(0);
}

INLINE void gpu_fence(int scope) {
  if (scope == SCOPE_TEAM) {
    __scoped_atomic_thread_fence(__ATOMIC_ACQ_REL, SCOPE_TEAM);
    return;
  }
  gpu_release(scope);
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, scope);
}

// From gfx90a on, the L2 cache may keep the host's memory until it is written back or invalidated.
INLINE void gpu_flush_to_host(void) { gpu_fence(SCOPE_SYSTEM); }

INLINE void gpu_pause(void) { __gpu_thread_suspend(); }

// The whole wave would sleep, with any lane that has no time to lose.
INLINE void gpu_pause_for(uint32_t pauses) { gpu_pause(); }

INLINE uint32_t gpu_count_in(uint32_t *counter) {
  gpu_release(SCOPE_DEVICE);
  return __scoped_atomic_fetch_add(counter, 1, __ATOMIC_ACQUIRE, SCOPE_DEVICE);
}

// s_barrier counts waves wherever they are, and orders no memory by itself.
INLINE void gpu_unaligned_barrier(void) {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, SCOPE_TEAM);
  __builtin_amdgcn_s_barrier();
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, SCOPE_TEAM);
}

INLINE void gpu_aligned_barrier(void) { gpu_unaligned_barrier(); }

INLINE bool gpu_try_barrier_of(uint32_t threads) { return false; }

INLINE uint32_t gpu_shuffle_down(uint64_t lanes, uint32_t value, uint32_t delta, uint32_t width) {
  uint32_t lane = __gpu_lane_id() & (width - 1);
  return __gpu_shuffle_idx_u32(lanes, lane + delta < width ? lane + delta : lane, value, width);
}

INLINE uint32_t gpu_shuffle(uint64_t lanes, uint32_t value, uint32_t lane) {
  return __gpu_shuffle_idx_u32(lanes, lane, value, gpu_warp_size());
}

#endif

// Follows every loop that waits for another thread. In lockstep, a lane that has left such a loop
// goes no further until all of its wave have. This is no instruction, but it holds the simulator's
// lanes back as well, so that code which relies on more fails there too.
INLINE void gpu_end_wait(void) {
  if (GPU_IS_LOCKSTEP)
    __gpu_sync_lane(0);
}

INLINE uint32_t gpu_lane(void) { return gpu_thread() % gpu_warp_size(); }

#define min(a, b) __builtin_elementwise_min((__typeof__(a))(a), (__typeof__(a))(b))
#define max(a, b) __builtin_elementwise_max((__typeof__(a))(a), (__typeof__(a))(b))

// How many of the team's first `threads` threads are in the calling thread's warp.
INLINE uint32_t gpu_warp_share(uint32_t threads) {
  return min(threads - (gpu_thread() - gpu_lane()), gpu_warp_size());
}

// The mask of those threads. The calling thread must be one of them.
INLINE uint64_t gpu_warp_lanes(uint32_t threads) {
  return UINT64_MAX >> (64 - gpu_warp_share(threads));
}

#endif
