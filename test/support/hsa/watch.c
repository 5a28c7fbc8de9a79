// A packet belongs to the GPU from the moment that its header is valid, doorbell or not. To see
// the order of a writer's stores, its view of the ring is read-only. Each store faults, is judged,
// and is then let through as a single step.
#include "double.h"

#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { TRAP_FLAG = 0x100, MOST_WATCHED = 256 };

static const struct queue *watched[MOST_WATCHED];
static _Atomic size_t watched_count;
static _Thread_local const struct queue *stepping;

static void protect(const struct queue *queue, int access) {
  mprotect(queue->public.base_address, queue->public.size * sizeof *queue->ring, access);
}

static void before_store(int number, siginfo_t *info, void *context) {
  for (size_t i = 0; i < watched_count; i++) {
    const struct queue *queue = watched[i];
    size_t slot =
        ((uintptr_t)info->si_addr - (uintptr_t)queue->public.base_address) / sizeof *queue->ring;
    if (slot >= queue->public.size || queue->is_destroyed)
      continue;
    RULE(HEADER(&queue->ring[slot], TYPE) == HSA_PACKET_TYPE_INVALID,
         "a packet is written after its header has become valid");
    protect(stepping = queue, PROT_READ | PROT_WRITE);
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    return;
  }
  signal(number, SIG_DFL);
}

static void after_store(int number, siginfo_t *info, void *context) {
  protect(stepping, PROT_READ);
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

// The simulator, which comes later, passes on the faults that are not its own.
void watch_ring(const struct queue *queue) {
  RULE(watched_count < MOST_WATCHED, "the double cannot watch so many queues");
  if (!watched_count) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = before_store, .sa_flags = SA_SIGINFO},
              NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = after_store, .sa_flags = SA_SIGINFO},
              NULL);
  }
  watched[watched_count] = queue;
  watched_count++;
  protect(queue, PROT_READ);
}
