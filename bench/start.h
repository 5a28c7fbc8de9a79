// The time from exec to a first kernel's result. A case starts its own program again, and that
// child answers through a pipe, so the time that it takes to exit is left out.
#ifndef BENCH_START_H
#define BENCH_START_H

#include "bench.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define BENCH_CHILD "BENCH_START_STAMP"

// X(1000) to X(1999).
// clang-format off
#define THOUSAND(X) HUNDRED(X, 10) HUNDRED(X, 11) HUNDRED(X, 12) HUNDRED(X, 13) HUNDRED(X, 14) \
                    HUNDRED(X, 15) HUNDRED(X, 16) HUNDRED(X, 17) HUNDRED(X, 18) HUNDRED(X, 19)
#define HUNDRED(X, n) TEN(X, n##0) TEN(X, n##1) TEN(X, n##2) TEN(X, n##3) TEN(X, n##4) \
                      TEN(X, n##5) TEN(X, n##6) TEN(X, n##7) TEN(X, n##8) TEN(X, n##9)
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
// clang-format on

static inline void start_child(const char *name, double stamp, int output) {
  char text[16];
  snprintf(text, sizeof text, "%.0f", stamp);
  setenv(BENCH_CHILD, text, 1);
  char *arguments[] = {(char *)"start", (char *)name, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  pid_t child;
  if (posix_spawn(&child, "/proc/self/exe", &actions, NULL, arguments, environ))
    bench_die("cannot start this program again");
  posix_spawn_file_actions_destroy(&actions);
  unsetenv(BENCH_CHILD);
}

// `first_kernel` has the device add a number from 1,000 to 1,999 to a value.
static inline void time_start(struct bench *b, const char *name,
                              double (*first_kernel)(double value, int addend)) {
  const char *stamp = getenv(BENCH_CHILD);
  if (stamp) {
    double value = strtod(stamp, NULL), result = first_kernel(value, 1000 + (int)value % 1000);
    exit(write(STDOUT_FILENO, &result, sizeof result) != sizeof result);
  }
  while (bench_repeat(b)) {
    wait(NULL);
    b->call_start = bench_now_us();
    int ends[2];
    if (pipe(ends))
      bench_die("cannot make a pipe");
    start_child(name, b->stamp, ends[1]);
    close(ends[1]);
    double result;
    if (read(ends[0], &result, sizeof result) != sizeof result)
      result = POISON;
    close(ends[0]);
    bench_expect(b, "the child's result", result, b->stamp + 1000 + (int)b->stamp % 1000);
  }
  wait(NULL);
}

#endif
