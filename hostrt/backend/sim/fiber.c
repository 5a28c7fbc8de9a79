#include "fiber.h"
#include "support/util.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t returned = PTHREAD_COND_INITIALIZER;
static VECTOR(char *) spare;
static size_t in_use;

static struct status create_stack(size_t size) {
  size_t guard = getpagesize();
  char *memory = mmap(NULL, guard + size, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory + guard, size, PROT_READ | PROT_WRITE) != 0)
    return fail(STATUS_NO_MEMORY, "no stack for a simulated thread: %m");
  // A huge page for each would be gigabytes.
  madvise(memory, guard + size, MADV_NOHUGEPAGE);
  PUSH(spare, memory + guard);
  return OK;
}

struct status stacks_take(char **stacks, size_t count, size_t size) {
  struct status status = OK;
  pthread_mutex_lock(&lock);
  while (in_use + count > SIM_RESIDENT_THREADS)
    pthread_cond_wait(&returned, &lock);
  in_use += count;
  while (status.code == STATUS_OK && spare.count < count)
    status = create_stack(size);
  for (size_t i = 0; status.code == STATUS_OK && i < count; i++)
    stacks[i] = spare.at[--spare.count];
  pthread_mutex_unlock(&lock);
  return status;
}

void stacks_return(char **stacks, size_t count) {
  pthread_mutex_lock(&lock);
  in_use -= count;
  while (count)
    PUSH(spare, stacks[--count]);
  pthread_cond_broadcast(&returned);
  pthread_mutex_unlock(&lock);
}

#ifdef __x86_64__

enum { SAVED_REGISTERS = 6 };

// Above the address that fiber_switch returns to is a null one, as if `function` had been called.
void *fiber_prepare(char *top, void (*function)(void)) {
  void **frame = (void **)top - (SAVED_REGISTERS + 2);
  memset((void *)frame, 0, (SAVED_REGISTERS + 2) * sizeof *frame);
  frame[SAVED_REGISTERS] = (void *)function;
  return (void *)frame;
}

__attribute__((naked)) void fiber_switch(void **save, void *resume) {
  __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
          "mov %rsp, (%rdi)\n"
          "mov %rsi, %rsp\n"
          "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
          "ret");
}

#elif defined(__aarch64__)

// x19 to x30, then d8 to d15.
enum { SAVED_REGISTERS = 20, X19 = 0, X30 = 11 };

// Goes on to the function in x19 with a null return address, as if that had been called.
__attribute__((naked)) static void fiber_start(void) {
  __asm__("mov x16, x19; mov x30, xzr; br x16");
}

void *fiber_prepare(char *top, void (*function)(void)) {
  void **frame = (void **)top - SAVED_REGISTERS;
  memset((void *)frame, 0, SAVED_REGISTERS * sizeof *frame);
  frame[X19] = (void *)function;
  frame[X30] = (void *)fiber_start;
  return (void *)frame;
}

__attribute__((naked)) void fiber_switch(void **save, void *resume) {
  __asm__("stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
          "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
          "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
          "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
          "mov x2, sp; str x2, [x0]\n"
          "mov sp, x1\n"
          "ldp d14, d15, [sp, 144]; ldp d12, d13, [sp, 128]\n"
          "ldp d10, d11, [sp, 112]; ldp d8, d9, [sp, 96]\n"
          "ldp x29, x30, [sp, 80]; ldp x27, x28, [sp, 64]; ldp x25, x26, [sp, 48]\n"
          "ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]; ldp x19, x20, [sp], 160\n"
          "ret");
}

#else
#error "the simulator can switch stacks only on x86-64 and aarch64"
#endif
