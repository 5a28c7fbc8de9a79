#include "report.h"
#include "event.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Thread_local struct activity activity;

struct item_text item_text(const char *name) {
  struct item_text result = {"a variable"};
  char first[1024], second[1024];
  // In an included file, Flang gives "loc(...)" and no name.
  if (name && !strpbrk(name, ";("))
    snprintf(result.text, sizeof result.text, "'%.*s'", (int)sizeof result.text - 3, name);
  if (!name || sscanf(name, ";%1023[^;];%1023[^;]", first, second) != 2)
    return result;
  // Flang puts the file first. A file's name has a dot, and a Fortran variable's has none.
  const char *expression = strchr(first, '.') && !strchr(second, '.') ? second : first;
  if (strcmp(expression, "unknown") != 0)
    snprintf(result.text, sizeof result.text, "'%.*s'", (int)sizeof result.text - 3, expression);
  return result;
}

// Only a C++ program has it.
__attribute__((weak)) char *__cxa_demangle(const char *, char *, size_t *, int *);

// A kernel is named __omp_offloading_<device>_<file>_<function>_l<line>[_<count>].
static struct position_text kernel_position(const char *kernel) {
  struct position_text result = {""};
  int start = 0;
  sscanf(kernel, "__omp_offloading_%*[0-9a-f]_%*[0-9a-f]_%n", &start);
  const char *function = kernel + start;
  const char *line = NULL;
  for (const char *at = function; (at = strstr(at, "_l")); at++)
    line = at;
  if (!line)
    return result;
  char *symbol = allocated(strndup(function, line - function));
  char *demangled = __cxa_demangle && strncmp(symbol, "_Z", 2) == 0
                        ? __cxa_demangle(symbol, NULL, NULL, NULL)
                        : NULL;
  snprintf(result.text, sizeof result.text, "line %.*s, in %s", (int)strcspn(line + 2, "_"),
           line + 2, demangled ?: symbol);
  free(demangled);
  free(symbol);
  return result;
}

struct position_text position_text(const struct activity *source) {
  struct position_text result = {""};
  char file[1024], line[16];
  bool has_line = source->location &&
                  sscanf(source->location, ";%1023[^;];%*[^;];%15[0-9]", file, line) == 2 &&
                  strcmp(line, "0") != 0;
  // Flang gives this name in place of any file's.
  if (has_line && strcmp(file, "FIRModule") != 0)
    snprintf(result.text, sizeof result.text, "%s:%s", file, line);
  else if (source->kernel)
    result = kernel_position(source->kernel);
  else if (has_line)
    snprintf(result.text, sizeof result.text, "line %s", line);
  return result;
}

bool has_debug_information(const struct activity *source) {
  return source->location && !strstr(source->location, ";0;0;;");
}

static void print_position(void) {
  struct position_text position = position_text(&activity);
  if (*position.text)
    fprintf(stderr, "%s: ", position.text);
  if (activity.construct)
    fprintf(stderr, "%s: ", activity.construct);
}

void notice(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  flockfile(stderr);
  fputs("ferry: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
  va_end(arguments);
}

// The program's exit handlers do not run: they could come back into the runtime, whose locks this
// thread may hold, or wait for this thread, if it is one of libomp's.
void fatal(const char *format, ...) {
  static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&first);
  fflush(NULL);
  flockfile(stderr);
  fputs("ferry: error: ", stderr);
  print_position();
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  fflush(stderr);
  funlockfile(stderr);
  NOTIFY(program_failing);
  _exit(EXIT_FAILURE);
}
