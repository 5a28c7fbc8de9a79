// A memory routine gets no position from the compiler, and Flang's lack the file. But the address
// that the call returns to is in the host's debug information. Such a position is "@ADDRESS REST".
#include "positions.h"
#include "sites.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *host_position(const struct activity *source) {
  struct position_text known = position_text(source);
  return strchr(known.text, ':') || !source->caller ? intern("%s", known.text)
                                                    : intern("@%p %s", source->caller, known.text);
}

// NULL if binutils' addr2line is not there, or does not know.
static const char *look_up(const char *call) {
  struct dl_find_object object;
  if (_dl_find_object((void *)call, &object) != 0)
    return NULL;
  const struct link_map *map = object.dlfo_link_map;
  const char *path = *map->l_name ? map->l_name : intern("/proc/%d/exe", getpid());
  if (strchr(path, '\''))
    return NULL;
  // NOLINTNEXTLINE(bugprone-command-processor): the path is quoted.
  FILE *pipe = popen(
      intern("addr2line -e '%s' %#lx 2>/dev/null", path, (uintptr_t)call - map->l_addr), "re");
  char file[512];
  unsigned line = 0;
  if (pipe) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): 0 stands for any failure.
    line = fscanf(pipe, "%511[^:]:%u", file, &line) == 2 ? line : 0;
    pclose(pipe);
  }
  return line ? intern("%s:%u", file, line) : NULL;
}

struct answer {
  const char *position, *line;
};

static const char *resolve(const char *position) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static VECTOR(struct answer) answers;
  const char *line = NULL;
  pthread_mutex_lock(&lock);
  FOR_EACH (answer, answers)
    line = answer->position == position ? answer->line : line;
  if (!line) {
    char *rest;
    const char *after_call = (const char *)strtoul(position + 1, &rest, 16);
    line = look_up(after_call - 1) ?: intern("%s", rest + 1);
    PUSH(answers, (struct answer){position, line});
  }
  pthread_mutex_unlock(&lock);
  return line;
}

const char *shown_position(const char *position) {
  position = *position == '@' ? resolve(position) : position;
  const char *folder_end = strrchr(position, '/');
  return folder_end ? folder_end + 1 : position;
}
