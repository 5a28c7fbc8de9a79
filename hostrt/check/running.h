// The regions that are running now, which a copy by another host thread may race with.
#ifndef FERRY_CHECK_RUNNING_H
#define FERRY_CHECK_RUNNING_H

#include "notes.h"

void running_add(const struct launch_notes *launch);
void running_remove(const struct launch_notes *launch);

struct clash {
  const char *position; // of the region; NULL if there is no clash
  union record record;
  const char *thread;
  bool has_written;
  struct range word;
};

// The first access of one of them, not atomic, that conflicts with reading or writing the range.
struct clash running_find_clash(struct range range, bool writes);

#endif
