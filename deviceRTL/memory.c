// Globalized variables: the locals that Clang moves off a thread's private stack because other
// threads may see them. The initial thread's go on a stack in team-shared memory. What does not fit
// there, and those of other threads, go to the heap.
#include "memory.h"

// OpenMPOpt gives most such variables a fixed place, so a larger stack would only cost occupancy.
enum { STACK_BYTES = 2048, STACK_ALIGNMENT = 16 };

static TEAM_SHARED _Alignas(STACK_ALIGNMENT) char stack[STACK_BYTES];
static TEAM_SHARED uint32_t stack_top;
static void *TEAM_SHARED announced;

ENTRY void __ferry_stack_init(void) { stack_top = 0; }

INLINE size_t padded(size_t size) { return __builtin_align_up(size, STACK_ALIGNMENT); }

INLINE void *allocate(size_t size, bool may_use_stack, uint32_t owners) {
  // Global constructors run without __kmpc_target_init, on one thread, and find any value here.
  bool is_sane = stack_top <= STACK_BYTES && stack_top % STACK_ALIGNMENT == 0;
  if (may_use_stack && is_sane && size < STACK_BYTES - stack_top) {
    void *pointer = (void *)&stack[stack_top];
    stack_top += padded(size);
    return pointer;
  }
  return heap_or_fault(__ferry_heap_allocate(size, owners));
}

// Threads in unison stand for one, so they get one variable. It may be a `lastprivate` variable of
// a combined construct, or an array that OpenMPOpt meant to give a fixed place but found too large.
INLINE void *allocate_for_team(size_t size) {
  gpu_aligned_barrier();
  if (gpu_thread() == 0)
    announced = allocate(size, true, gpu_threads());
  gpu_aligned_barrier();
  return announced;
}

__attribute__((noinline)) void *__kmpc_alloc_shared(size_t size) {
  if (!is_generic() && is_in_unison())
    return allocate_for_team(size);
  return allocate(size, is_initial_thread() && !is_native_spmd(), 1);
}

// Slower threads may still be using the variable. In a kernel that OpenMPOpt made SPMD there is a
// barrier before the stack grows again. In Clang's there may not be, so it never shrinks.
__attribute__((noinline)) void __kmpc_free_shared(void *pointer, size_t size) {
  if (!__gpu_is_ptr_local(pointer))
    __ferry_heap_free(pointer);
  else if (is_initial_thread() && !is_native_spmd())
    stack_top -= padded(size);
}
