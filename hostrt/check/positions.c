// A memory routine gets no position from the compiler, and Flang's lack the file. But the address
// that the call returns to is in the host's debug information. Such a position is
// "@OFFSET'FILE'REST", which still holds when that file has been unloaded.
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
  struct dl_find_object object;
  if (strchr(known.text, ':') || _dl_find_object((void *)source->caller, &object) != 0 ||
      strchr(object.dlfo_link_map->l_name, '\''))
    return intern("%s", known.text);
  const struct link_map *map = object.dlfo_link_map;
  return intern("@%lx'%s'%s", (uintptr_t)source->caller - 1 - map->l_addr, map->l_name, known.text);
}

// NULL if binutils' addr2line is not there, or does not know. The program itself has no `path`.
static const char *look_up(const char *path, uintptr_t offset) {
  path = *path ? path : intern("/proc/%d/exe", getpid());
  const char *command = intern("addr2line -e '%s' %#lx 2>/dev/null", path, offset);
  // NOLINTNEXTLINE(bugprone-command-processor): the path is quoted.
  FILE *pipe = popen(command, "re");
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
    char *path;
    uintptr_t offset = strtoul(position + 1, &path, 16);
    int length = (int)strcspn(++path, "'");
    line = look_up(intern("%.*s", length, path), offset) ?: intern("%s", path + length + 1);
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
