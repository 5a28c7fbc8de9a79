#include "findings.h"
#include "positions.h"
#include "sites.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct finding {
  struct finding_key key;
  struct finding *_Atomic next;
  char headline[1536];
  _Alignas(64) _Atomic uint64_t count;
};

// The list only grows, so a repeat takes no lock.
static struct finding *_Atomic first;

// Held from finding_begin to finding_advice. It guards the rest.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct finding *newest;
static char text[8192];
static bool lacks_lines;

// In a real race, some write will happen to repeat a value.
static bool includes(enum finding_kind kind, enum finding_kind other) {
  return kind == other || (kind == FINDING_RACE && other == FINDING_HARMLESS_RACE);
}

static bool count_repeat(struct finding_key key) {
  for (struct finding *finding = first; finding; finding = finding->next) {
    if (includes(finding->key.kind, key.kind) && finding->key.position == key.position &&
        finding->key.subject == key.subject) {
      finding->count++;
      return true;
    }
  }
  return false;
}

bool finding_begin(struct finding_key key) {
  if (count_repeat(key))
    return false;
  pthread_mutex_lock(&lock);
  if (count_repeat(key)) {
    pthread_mutex_unlock(&lock);
    return false;
  }
  struct finding *finding = allocated(aligned_alloc(_Alignof(struct finding), sizeof *finding));
  *finding = (struct finding){key, .count = 1};
  *(newest ? &newest->next : &first) = finding;
  newest = finding;
  return true;
}

// Expands the format that is the calling function's last named parameter.
#define EXPAND(buffer, format)                                                                     \
  char buffer[1024];                                                                               \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  vsnprintf(buffer, sizeof(buffer), format, arguments);                                            \
  va_end(arguments)

static void append(const char *prefix, const char *line) {
  size_t length = strlen(text);
  snprintf(text + length, sizeof text - length, "%s%s\n", prefix, line);
}

static bool is_error(const struct finding *finding) { return finding->key.kind < FIRST_WARNING; }
static bool is_note(const struct finding *finding) { return finding->key.kind >= FIRST_NOTE; }

void finding_headline(const char *position, const char *format, ...) {
  EXPAND(line, format);
  position = shown_position(position);
  lacks_lines |= !strchr(position, ':') && newest->key.kind != FINDING_LIMIT;
  snprintf(newest->headline, sizeof newest->headline, "%.500s%s%s", position, *position ? ": " : "",
           line);
  *text = '\0';
  append(is_error(newest)  ? "ferry: error: "
         : is_note(newest) ? "ferry: note: "
                           : "ferry: warning: ",
         newest->headline);
}

void finding_detail(const char *format, ...) {
  EXPAND(line, format);
  append("    ", line);
}

void finding_origin(const struct object *object) {
  const char *size = intern("%s", size_text(range_size(object->bytes)).text);
  struct deed made = object->made, ended = object->ended;
  if (object->kind == OBJECT_VARIABLE)
    finding_detail("it is a %s variable of %s", object->host ? "declare target" : "global", size);
  else if (object->kind == OBJECT_ALLOCATED)
    finding_detail("it is %s from %s%s", size, made.construct, at_text(made.position));
  else if (object->kind != OBJECT_RUNTIME)
    finding_detail("it is %s, from %s on %s%s", size, object->clause, made.construct,
                   at_text(made.position));
  if (ended.construct)
    finding_detail("it was %s by %s%s", object->kind == OBJECT_ALLOCATED ? "freed" : "unmapped",
                   ended.construct, at_text(ended.position));
}

void finding_advice(const char *format, ...) {
  EXPAND(line, format);
  append("    fix: ", line);
  fputs(text, stderr);
  pthread_mutex_unlock(&lock);
}

struct totals {
  size_t errors, warnings;
};

static struct totals totals(void) {
  struct totals sum = {0};
  for (struct finding *finding = first; finding; finding = finding->next) {
    sum.errors += is_error(finding);
    sum.warnings += !is_error(finding) && !is_note(finding);
  }
  return sum;
}

void findings_summarise(void) {
  pthread_mutex_lock(&lock);
  flockfile(stderr);
  struct totals sum = totals();
  fprintf(stderr, "ferry: the checker found %zu error%s and %zu warning%s%s\n", sum.errors,
          sum.errors == 1 ? "" : "s", sum.warnings, sum.warnings == 1 ? "" : "s",
          lacks_lines ? "; build with -g for lines and names" : "");
  for (struct finding *finding = first; finding; finding = finding->next)
    if (finding->count > 1)
      fprintf(stderr, "    %" PRIu64 " times: %s\n", finding->count, finding->headline);
  funlockfile(stderr);
  pthread_mutex_unlock(&lock);
}

bool findings_fail_the_run(bool is_strict) {
  return totals().errors || (is_strict && totals().warnings);
}

const char *at_text(const char *position) {
  position = position ? shown_position(position) : "";
  return *position ? intern(" at %s", position) : "";
}

const char *thread_text(const struct launch_notes *launch, uint32_t thread, uint32_t team_number) {
  const char *of = team_number == UNKNOWN_TEAM ? "another team" : intern("team %u", team_number);
  return is_initial_thread(launch, thread) ? intern("the initial thread of %s", of)
                                           : intern("thread %u of %s", thread, of);
}

const char *position_of(const struct team_notes *team, uint32_t site) {
  return site_at(site).position ?: team->launch->position;
}
