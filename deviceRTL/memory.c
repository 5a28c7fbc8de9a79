// Globalized variables: the locals that Clang moves off a thread's private stack because other
// threads may see them. The initial thread's go on a stack in team-shared memory. What does not fit
// there, and those of other threads, go to the heap.
#include "memory.h"

// OpenMPOpt gives most such variables a fixed place, so a larger stack would only cost occupancy.
enum { STACK_BYTES = 2048, STACK_ALIGNMENT = 16 };

static TEAM_SHARED _Alignas(STACK_ALIGNMENT) char stack[STACK_BYTES];
static TEAM_SHARED uint32_t stack_top;
static void *TEAM_MAILSLOT announced;
TEAM_SHARED bool __ferry_in_prologue[GPU_MAX_THREADS];

ENTRY void __ferry_stack_init(void) { stack_top = 0; }

INLINE size_t padded(size_t size) { return __builtin_align_up(size, STACK_ALIGNMENT); }

INLINE void *allocate(size_t size, bool may_use_stack, uint32_t owners) {
  if (may_use_stack && size < STACK_BYTES - stack_top) {
    void *pointer = (void *)&stack[stack_top];
    stack_top += padded(size);
    return pointer;
  }
  void *pointer = __ferry_heap_allocate(size, owners);
  if (!pointer)
    fault(FERRY_FAULT_HEAP_EXHAUSTED);
  return pointer;
}

// In an SPMD kernel all threads run the team's sequential prologue, where Clang globalizes the
// `lastprivate` variables of a `distribute`. One thread will write such a variable and all will
// copy it out, so they must get the same one.
INLINE void *allocate_for_team(size_t size) {
  gpu_aligned_barrier();
  if (gpu_thread() == 0)
    announced = allocate(size, true, gpu_threads());
  gpu_aligned_barrier();
  return announced;
}

__attribute__((noinline)) void *__kmpc_alloc_shared(size_t size) {
  if (!is_native_spmd())
    return allocate(size, is_initial_thread(), 1);
  return __ferry_in_prologue[gpu_thread()] ? allocate_for_team(size) : allocate(size, false, 1);
}

// An SPMD kernel never pops its stack: slower threads may still be using the variable.
__attribute__((noinline)) void __kmpc_free_shared(void *pointer, size_t size) {
  if (!__gpu_is_ptr_local(pointer))
    __ferry_heap_free(pointer);
  else if (!is_native_spmd())
    stack_top -= padded(size);
}
