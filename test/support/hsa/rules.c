// What all parts of the double share: its verdicts, its options, its lock and its handles.
#include "double.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>

void violation(const char *where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "hsa-double: error: %s: ", where);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  abort();
}

bool has_option(const char *word) {
  static const char *_Atomic options;
  if (!options)
    options = getenv("HSA_DOUBLE") ?: "";
  return strstr(options, word);
}

void trace(const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  if (has_option("trace") && vsnprintf(text, sizeof text, format, arguments))
    fprintf(stderr, "hsa-double: %s\n", text);
  va_end(arguments);
}

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
bool is_initialised, has_exited;

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }
void announce_change(void) { pthread_cond_broadcast(&changed); }

void wait_for_change(uint64_t most_ns) {
  uint64_t end = now_ns() + most_ns;
  pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC,
                         &(struct timespec){end / NS_PER_SECOND, end % NS_PER_SECOND});
}

int enter(const char *function) {
  lock();
  if (!is_initialised)
    violation(function, "the runtime is not initialised");
  if (has_exited)
    violation(function, "the runtime's static objects have been destroyed");
  return 0;
}

void leave(int *entered) { unlock(); }

// A handle is its kind above its place here.
static VECTOR(struct entry {
  enum kind kind;
  void *object;
}) entries;

enum { KIND_SHIFT = 48 };

uint64_t new_handle(enum kind kind, void *object) {
  PUSH(entries, (struct entry){kind, object});
  return (uint64_t)kind << KIND_SHIFT | (entries.count - 1);
}

void retire_handle(uint64_t handle) { entries.at[(uint32_t)handle].object = NULL; }

void *object_of(uint64_t handle, enum kind kind, const char *function) {
  static const char *const names[] = {[AGENT] = "agent",   [ISA] = "ISA",
                                      [POOL] = "pool",     [SIGNAL] = "signal",
                                      [READER] = "reader", [EXECUTABLE] = "executable",
                                      [SYMBOL] = "symbol", [KERNEL_OBJECT] = "kernel object"};
  uint64_t place = handle ^ (uint64_t)kind << KIND_SHIFT;
  if (place >= entries.count || entries.at[place].kind != kind)
    violation(function, "%#" PRIx64 " is no %s", handle, names[kind]);
  if (!entries.at[place].object)
    violation(function, "the %s has been destroyed", names[kind]);
  return entries.at[place].object;
}
