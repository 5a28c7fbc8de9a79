// Signals that simulated code raises.
#include "league.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction program_actions[NSIG];

static void pass_to_program(int signal, siginfo_t *info, void *context) {
  const struct sigaction *action = &program_actions[signal];
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
    sigaction(signal, action, NULL);
    raise(signal);
  } else if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(signal, info, context);
  } else {
    action->sa_handler(signal);
  }
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  struct lane *lane = this_lane;
  if (!lane) {
    pass_to_program(signal, info, context);
    return;
  }
  if (signal == SIGFPE)
    lane_fail(FAILURE_OTHER, "integer division by zero, or its overflow");
  if (signal == SIGILL)
    lane_fail(FAILURE_OTHER, "it reached code that the compiler took to be unreachable");
  if ((uintptr_t)lane->stack - (uintptr_t)info->si_addr <= (uintptr_t)getpagesize())
    lane_fail(FAILURE_STACK, "it overflowed its stack of %s; raise FERRY_STACK_SIZE",
              size_text(lane->team->launch->stack_bytes).text);
  lane_fail(FAILURE_ADDRESS, "illegal memory access at address %#lx", (unsigned long)info->si_addr);
}

// The handler leaves by switching fibers, so it must not block its signal.
static void install_handlers(void) {
  struct sigaction action = {.sa_sigaction = on_fault,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
    sigaction(fault_signals[i], &action, &program_actions[fault_signals[i]]);
}

void catch_faults(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handlers);
  size_t size = 64 * KIB;
  // A leak checker cannot see what only the kernel holds.
  static _Thread_local void *volatile stack;
  stack = allocated(malloc(size));
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = size}, NULL);
}
