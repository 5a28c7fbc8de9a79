// A process that forks, exits or is interrupted while its kernels run.
// REQUIRES: O2
// RUN: %compile
// RUN: %t fork 2>&1 | FileCheck %s --check-prefix=FORK --implicit-check-not=error
// RUN: %t exit 2>&1 | FileCheck %s --check-prefix=ENDS --implicit-check-not=error
// RUN: %t handler 2>&1 | FileCheck %s --check-prefix=ENDS --implicit-check-not=error
// RUN: %t interrupt 2>&1 | FileCheck %s --check-prefix=ENDS --implicit-check-not=error
// RUN: not %t trap 2>&1 | FileCheck %s --check-prefix=TRAP --implicit-check-not=error
// FORK: ferry: error: {{.*}}target: this process was made by fork, and its device is its parent's
// FORK: ferry: error: {{.*}}omp_target_alloc: this process was made by fork
// ENDS: checkpoint
// TRAP: ferry: error:
// TRAP-DAG: the kernel failed
// TRAP-DAG: in fail_among_others
#include "errors.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

void *llvm_omp_target_alloc_host(size_t size, int device);

enum { STATUS = 7, THREADS = 4 };

static int status_of(pid_t child) {
  int status;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return status;
}

static void *launch_for_ever(void *unused) {
  for (int data[3000] = {0};;) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < COUNT(data); i++)
      data[i]++;
  }
  return unused;
}

static void start_threads(void *(*run)(void *), void *argument, int count) {
  for (pthread_t thread; count--;)
    pthread_create(&thread, NULL, run, argument);
}

// A child may exit, whatever the parent's other threads were doing, but not use the device.
static void check_fork(void) {
  int kept = 1;
#pragma omp target enter data map(to : kept)
#pragma omp target map(kept)
  kept++;
  start_threads(launch_for_ever, NULL, 1);
  for (int action = 0; action < 10; action++) {
    pid_t child = fork();
    if (!child && action == 0) {
#pragma omp target map(kept)
      kept++;
    }
    if (!child && action == 1)
      omp_target_alloc(1, 0);
    if (!child)
      exit(STATUS);
    EXPECT_EQ(WEXITSTATUS(status_of(child)), action < 2 ? 1 : STATUS);
  }
#pragma omp target exit data map(from : kept)
  EXPECT_EQ(kept, 2);
}

static void run_for_a_minute(int *has_started) {
#pragma omp target is_device_ptr(has_started)
  {
    __atomic_store_n(has_started, 1, __ATOMIC_SEQ_CST);
    for (double end = omp_get_wtime() + 60; omp_get_wtime() < end;)
      ;
  }
  _exit(0);
}

static void await_kernel(const int *has_started) {
  while (!__atomic_load_n(has_started, __ATOMIC_RELAXED))
    usleep(1000);
}

static void *exit_meanwhile(void *has_started) {
  await_kernel(has_started);
  exit(STATUS);
}

static void *interrupt_meanwhile(void *has_started) {
  await_kernel(has_started);
  kill(getpid(), SIGINT);
  return NULL;
}

// NOLINTNEXTLINE(bugprone-signal-handler): programs do this.
static void on_interrupt(int signal) { exit(STATUS + signal - SIGINT); }

static void end_early(const char *how) {
  int *has_started = llvm_omp_target_alloc_host(sizeof *has_started, 0);
  *has_started = 0;
  verdict();
  signal(SIGINT, strcmp(how, "handler") == 0 ? on_interrupt : SIG_DFL);
  start_threads(launch_for_ever, NULL, THREADS);
  start_threads(strcmp(how, "exit") == 0 ? exit_meanwhile : interrupt_meanwhile, has_started, 1);
  run_for_a_minute(has_started);
}

static void fail_among_others(void) {
  static int data[100];
#pragma omp target enter data map(to : data)
  for (int step = 0; step < 50; step++) {
#pragma omp target teams distribute parallel for nowait depend(inout : data)
    for (int i = 0; i < COUNT(data); i++)
      if (++data[i] == 20 && i == 7)
        __builtin_trap();
  }
#pragma omp taskwait
}

int main(int argc, char **argv) {
  if (argc > 2)
    end_early(argv[1]);
  if (IS_CASE("fork")) {
    check_fork();
  } else if (IS_CASE("trap")) {
    start_threads(launch_for_ever, NULL, THREADS);
    fail_among_others();
  } else {
    pid_t child = fork();
    if (!child)
      execl(argv[0], argv[0], argv[1], "child", NULL);
    EXPECT_EQ(status_of(child), IS_CASE("interrupt") ? SIGINT : W_EXITCODE(STATUS, 0));
    checkpoint();
  }
  return verdict();
}
