// RUN: %compile -fopenmp-version=52 && %t
// A detached task is complete once its event is fulfilled, and whatever waits for it waits for
// that.
#include "offload.h"

enum { TEAMS = 2 };

// Inlined into one kernel, the cases take the optimiser very long.
#define APART __attribute__((noinline))

// Appends a digit, so that a number tells the order of some steps.
static void step(long *trace, int digit) { *trace = *trace * 10 + digit; }

APART static long dependences(void) {
  long trace = 0;
  char a = 0, b = 0, c = 0;
  omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : a) depend(in : c) shared(trace)
  step(&trace, 1);
#pragma omp task depend(in : a) depend(out : b) shared(trace)
  step(&trace, 4);
#pragma omp task depend(in : b) shared(trace) untied
  {
    step(&trace, 5);
#pragma omp task shared(trace)
    step(&trace, 6);
#pragma omp taskwait
  }
#pragma omp task depend(inout : omp_all_memory) shared(trace)
  step(&trace, 7);
#pragma omp task shared(trace)
  {
    // Only siblings depend on each other.
#pragma omp task depend(inout : a) shared(trace)
    step(&trace, 2);
#pragma omp taskwait
    step(&trace, 3);
    omp_fulfill_event(event);
  }
#pragma omp taskwait
  return trace;
}

APART static long undeferred(void) {
  long trace = 0;
  char a = 0, b = 0;
  omp_event_handle_t event = 0;
#pragma omp task detach(event) if (0) depend(out : a) shared(trace)
  step(&trace, 1);
#pragma omp taskwait depend(in : a) depend(out : b) nowait
#pragma omp task depend(in : b) shared(trace)
  step(&trace, 3);
  // Neither of these waits for tasks from outside it.
#pragma omp taskgroup
#pragma omp parallel
  {
#pragma omp barrier
    step(&trace, 2);
  }
  omp_fulfill_event(event);
#pragma omp taskwait depend(out : b)
  return trace;
}

APART static long descendants(void) {
  long trace = 0;
  omp_event_handle_t event = 0;
#pragma omp taskgroup
  {
#pragma omp task shared(trace, event)
    {
      omp_event_handle_t own = 0;
#pragma omp task detach(own) depend(out : trace) shared(trace)
      step(&trace, 1);
#pragma omp task depend(inout : trace) shared(trace)
      step(&trace, 3);
      event = own;
    }
#pragma omp taskwait
    step(&trace, 2);
    omp_fulfill_event(event);
  }
  return trace;
}

// Leaves a task that is ready to run, and has not.
APART static void leave_task(int *counter, int *sum) {
  omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : *counter)
  ;
#pragma omp task depend(in : *counter)
  increment(counter);
  if (sum) {
#pragma omp for reduction(+ : sum[0 : 1]) nowait
    for (int i = 0; i < 100; i++)
      sum[0]++;
  }
  omp_fulfill_event(event);
}

static void each_thread(Mode mode, int threads) {
  int at_barrier[TEAMS] = {0}, sums[TEAMS] = {0}, at_end = 0;
  IN_PARALLEL(mode, TEAMS, threads, map(at_barrier, sums, at_end), {
    DEVICE_EXPECT(dependences() == 1234567);
    DEVICE_EXPECT(undeferred() == 123);
    DEVICE_EXPECT(descendants() == 123);
    int team = omp_get_team_num();
    leave_task(&at_barrier[team], &sums[team]);
    OMP(barrier)
    DEVICE_EXPECT(at_barrier[team] == threads && sums[team] == 100);
    leave_task(&at_end, NULL);
  });
  EXPECT_EQ(at_end, TEAMS * threads);
}

static void other_warp_fulfils(Mode mode, int threads) {
  uintptr_t mailbox = 0;
  int result = 0;
  IN_PARALLEL(mode, 1, threads, map(mailbox, result), {
    if (omp_get_thread_num() == 0) {
      omp_event_handle_t event = 0;
      OMP(task detach(event) depend(out : result));
      OMP(task depend(inout : result))
      result *= 2;
      __atomic_store_n(&mailbox, event, __ATOMIC_RELEASE);
      OMP(taskwait)
      result++;
    } else if (omp_get_thread_num() == WARP_SIZE) {
      uintptr_t event;
      while (!(event = __atomic_load_n(&mailbox, __ATOMIC_ACQUIRE)))
        ;
      result = 20;
      omp_fulfill_event((omp_event_handle_t)event);
    }
  });
  EXPECT_EQ(result, 41);
}

int main(void) {
  int at_end = 0;
#pragma omp target map(at_end)
  leave_task(&at_end, NULL);
  EXPECT_EQ(at_end, 1);

  for (Mode mode = SPMD; mode < MODES; mode++) {
    CASE("%s", mode_name(mode));
    each_thread(mode, 1);
    each_thread(mode, WARP_SIZE + 3);
    other_warp_fulfils(mode, 2 * WARP_SIZE);
  }
  return verdict();
}
