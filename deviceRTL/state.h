// What a team and its threads know about themselves.
//
// The state is laid out so that the optimiser can delete it. Team-wide facts are written once, at
// the start of the kernel, so their loads fold to constants. Facts that change belong to a single
// thread, so they need no barrier, and the common constructs do not read them at all.
#ifndef FERRY_STATE_H
#define FERRY_STATE_H

#include "gpu.h"
#include <ferry/layout.h>

typedef struct ident ident_t;

extern __gpu_constant struct ferry_device_environment __ferry_device;

extern __gpu_local uint8_t __ferry_mode;
extern __gpu_local bool __ferry_may_nest;
extern __gpu_local uint32_t __ferry_slot_bytes; // of a league reduction
extern void *__gpu_local __ferry_launch;

// Whether an active region may leave out some of the team's hardware threads. Each thread sets it
// before it enters one, so it folds to false in a kernel that has none.
extern __gpu_local bool __ferry_has_partial_regions;

// See __kmpc_get_hardware_num_threads_in_block. It too folds to false where it can.
extern __gpu_local bool __ferry_has_met_critical;

INLINE bool is_generic(void) { return __ferry_mode == FERRY_MODE_GENERIC; }
INLINE bool is_native_spmd(void) { return __ferry_mode == FERRY_MODE_SPMD; }
INLINE bool is_guarded_spmd(void) { return __ferry_mode == FERRY_MODE_GENERIC_SPMD; }
INLINE union ferry_launch launch(void) { return (union ferry_launch){.argument = __ferry_launch}; }

INLINE struct ferry_mailbox *mailbox(void) { return &__ferry_device.mailboxes[launch().queue]; }
INLINE struct ferry_workspace *workspace(void) {
  return &__ferry_device.workspaces[launch().queue];
}

// Generic mode's main thread has the last warp to itself, as OpenMPOpt expects.
INLINE bool is_initial_thread(void) {
  return gpu_thread() == (is_generic() ? gpu_threads() - 1 : 0);
}

INLINE uint32_t thread_limit(void) { return is_generic() ? launch().thread_limit : gpu_threads(); }

// Whether all threads of the team are running this same sequential code, as if they were one. They
// do in a kernel that Clang made SPMD until its first region, and in one that OpenMPOpt made SPMD
// wherever they are outside regions and guards.
extern __gpu_local bool __ferry_own_unison[GPU_MAX_THREADS];

INLINE bool is_in_unison(void) { return __ferry_own_unison[gpu_thread()]; }
INLINE void set_in_unison(bool value) { __ferry_own_unison[gpu_thread()] = value; }

// The parallel regions around a thread. At most one of them is active, and that one is made of
// the team's first `active_size` hardware threads.
struct nesting {
  uint32_t level : 14;
  uint32_t has_left : 1;     // see has_left_region
  uint32_t is_active : 1;    // the innermost one
  uint32_t active_level : 5; // 0 if none is active
  uint32_t active_size : 11;
};
enum { MAX_ACTIVE_LEVEL = 31 };

extern __gpu_local struct nesting __ferry_own_nesting[GPU_MAX_THREADS];

INLINE struct nesting nesting(void) { return __ferry_own_nesting[gpu_thread()]; }
INLINE void set_nesting(struct nesting value) { __ferry_own_nesting[gpu_thread()] = value; }

// The nesting inside a new region of `size` threads.
INLINE struct nesting nest(struct nesting outer, uint32_t size) {
  outer.level++;
  outer.is_active = size > 1;
  if (size > 1) {
    outer.active_level = outer.level;
    outer.active_size = size;
  }
  return outer;
}

// A thread's place among those that share a piece of work.
struct rank {
  uint32_t id;
  uint32_t size;
};

INLINE struct rank rank_in_region(bool is_active) {
  return is_active ? (struct rank){gpu_thread(), nesting().active_size} : (struct rank){0, 1};
}

// Clang hands a region's "global thread id" to every construct inside it, and attaches no meaning
// to it. Ferry uses it to tell them, as a constant, what they would otherwise load.
enum gtid {
  GTID_UNKNOWN = 0,     // as is any other number that a thread could have
  GTID_WHOLE_TEAM = -1, // the innermost region has every hardware thread of the team
};

INLINE struct rank thread_rank(int32_t gtid) {
  return gtid == GTID_WHOLE_TEAM ? (struct rank){gpu_thread(), gpu_threads()}
                                 : rank_in_region(nesting().is_active);
}

INLINE struct rank team_rank(void) { return (struct rank){gpu_team(), gpu_teams()}; }

// OpenMPOpt would make a kernel SPMD by guarding each write in the caller, as if all threads took
// the same path through it. It gives up at assembly.
INLINE void forbid_guarding(void) { __asm__ volatile(""); }

// Ends the kernel. The host prints the message.
INLINE _Noreturn void fault(enum ferry_fault why) {
  gpu_store(&__ferry_device.mailboxes->fault, why, SCOPE_SYSTEM);
  gpu_fence(SCOPE_SYSTEM);
  __builtin_trap();
}

#endif
