// The report of a data race.
#include "access.h"
#include "findings.h"
#include "positions.h"
#include "sites.h"

#include <string.h>

// Up to the size of a complex number.
enum { LARGEST_SCALAR = 16 };

static const char *advice_for(struct access access, struct race race, const struct object *object,
                              bool is_between_teams) {
  bool is_named = object && object->kind != OBJECT_RUNTIME;
  if (object && object->name == static_guard_name)
    return "call the function from one thread first; Clang emits no guard for nvptx";
  if (race.order == ORDERED_BY_LOCK)
    return "use a reduction or `omp atomic`; other runtimes need not exclude other teams";
  if (race.is_harmless)
    return "let one thread write it, or use `omp atomic write`; if it is a temporary, make it "
           "private";
  if (race.earlier.is_atomic || access.tag & TAG_ATOMIC)
    return "make all accesses to it atomic, the reads too";
  if (!is_named || range_size(object->bytes) <= LARGEST_SCALAR)
    return access.tag & TAG_WRITES && race.has_earlier_written
               ? "make it private if it is a temporary, or else use a reduction or `omp atomic`"
               : "use a reduction or `omp atomic` if threads add to it, or else make it private "
                 "or add a barrier";
  return is_between_teams
             ? "use `omp atomic` if iterations add to one element; if one needs another's result, "
               "split the region in two, as teams cannot wait for each other"
             : "use `omp atomic` if iterations add to one element; if one needs another's result, "
               "put a barrier between them or write to a second array";
}

static const char *verb(bool writes, bool is_atomic, bool is_past) {
  return intern("%s%s", is_atomic ? "atomically " : "",
                writes ? (is_past ? "wrote" : "writes") : (is_past ? "read" : "reads"));
}

// For `lastprivate` on `distribute`, Clang has each thread of the last team store the same result.
static bool is_by_directive(struct access access, struct race race) {
  const struct team_notes *team = access.lane->team;
  return team->team->launch->grid.teams > 1 && race.has_earlier_written &&
         is_of_team(team, race.earlier.time) &&
         strcmp(shown_position(position_of(team, site_of(access))),
                shown_position(team->launch->position)) == 0;
}

void report_race(struct access access, struct race race) {
  struct team_notes *team = access.lane->team;
  // Where all threads run a team's sequential part, compiled code has each set the team's
  // variables.
  bool is_shared = is_team_shared(team, access.address);
  // The runtime has flags there that any thread may raise atomically, and all read plainly.
  if (is_shared && access.size == 1 && (race.earlier.is_atomic || access.tag & TAG_ATOMIC))
    return;
  const struct object *object = is_shared ? NULL : object_at(access);
  bool is_local = is_shared || (object && object->kind == OBJECT_RUNTIME);
  if ((race.is_harmless && (is_local || is_by_directive(access, race))) || order_is_exhausted())
    return;
  enum finding_kind kind = race.order == ORDERED_BY_LOCK ? FINDING_LOCK_BETWEEN_TEAMS
                           : race.is_harmless            ? FINDING_HARMLESS_RACE
                                                         : FINDING_RACE;
  uintptr_t subject =
      object && !is_local ? subject_of(object) : (uintptr_t)site_at(access.tag & TAG_SITE).variable;
  if (!finding_begin((struct finding_key){kind, team->launch->position, subject}))
    return;

  const char *name = name_accessed(access, object) ?: site_at(race.earlier.site).variable;
  name = name ?: is_local ? "a variable of the team" : "a variable";
  finding_headline(position_of(team, site_of(access)),
                   kind == FINDING_RACE ? "data race on %s"
                   : kind == FINDING_HARMLESS_RACE
                       ? "data race on %s, which leaves its value as it is"
                       : "only a lock or `critical` guards %s between teams",
                   name);
  struct owner other = order_owner(race.earlier.time);
  bool is_between_teams = !is_of_team(team, race.earlier.time);
  uint32_t other_team = is_between_teams ? other.number : team->number;
  bool is_between_regions = other.launch_start && other.launch_start != team->launch->start;
  bool is_part = object && !is_local && range_size(object->bytes) > access.size;
  finding_detail("%s %s %s", accessor_text(access),
                 verb(access.tag & TAG_WRITES, access.tag & TAG_ATOMIC, false),
                 is_part ? intern("%s at offset %zu", size_text(access.size).text,
                                  access.address - object->bytes.begin)
                         : "it");
  finding_detail("%s %s %s%s",
                 is_between_regions ? "a region that runs at the same time"
                                    : thread_text(team->launch, race.earlier.thread, other_team),
                 verb(race.has_earlier_written, race.earlier.is_atomic, true),
                 is_part ? "them" : "it", at_text(site_at(race.earlier.site).position));
  if (object)
    finding_origin(object);
  finding_advice("%s", is_between_regions
                           ? "order the regions with `depend` clauses, or drop `nowait`"
                           : advice_for(access, race, object, is_between_teams));
}
