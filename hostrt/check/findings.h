// Prints each finding once, counts its repeats, and decides the program's exit status.
#ifndef FERRY_CHECK_FINDINGS_H
#define FERRY_CHECK_FINDINGS_H

#include "notes.h"

enum finding_kind {
  FINDING_OUT_OF_BOUNDS,
  FINDING_UNMAPPED,
  FINDING_LONG_SECTION,
  FINDING_UNWRITTEN,
  FINDING_RACE,
  FINDING_BARRIER,
  FINDING_DEADLOCK,
  FINDING_STACK,

  FIRST_WARNING,
  FINDING_STALE = FIRST_WARNING,
  FINDING_DROPPED,
  FINDING_GARBAGE,
  FINDING_HARMLESS_RACE,
  FINDING_LOCK_BETWEEN_TEAMS,
  FINDING_RECURSION,

  FIRST_NOTE,
  FINDING_LEAK = FIRST_NOTE,
  FINDING_LIMIT,
};

// Findings with equal keys are one, repeated.
struct finding_key {
  enum finding_kind kind;
  const char *position;
  uintptr_t subject;
};

// Its name, or else where it was made.
static inline uintptr_t subject_of(const struct object *object) {
  return (uintptr_t)(object->name ?: object->made.position);
}

// False for a repeat, which it counts. Otherwise the caller gives a headline, any details, and the
// advice, which prints them all.
bool finding_begin(struct finding_key key);
__attribute__((format(printf, 2, 3))) void finding_headline(const char *position,
                                                            const char *format, ...);
__attribute__((format(printf, 1, 2))) void finding_detail(const char *format, ...);
// A detail that says where the object came from, and where it ended.
void finding_origin(const struct object *object);
__attribute__((format(printf, 1, 2))) void finding_advice(const char *format, ...);

void findings_summarise(void);
bool findings_fail_the_run(bool is_strict);

// --- Words ---

// " at file.c:12", or nothing if the position is unknown.
const char *at_text(const char *position);
// "thread 3 of team 1".
const char *thread_text(const struct launch_notes *launch, uint32_t thread, uint32_t team_number);
// The site's, or else the region's.
const char *position_of(const struct team_notes *team, uint32_t site);

static inline const char *name_or_default(const char *name) { return name ?: "a variable"; }

#endif
