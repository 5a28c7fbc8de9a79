// Reports about an access by itself: to where the device may not go, or of a value that it lacks.
#include "access.h"
#include "core/event.h"
#include "findings.h"
#include "sites.h"

// An address this close to 0 is a member or an element of a null pointer.
enum { NULL_REACH = 64 << 10 };
// A value this close is taken for a member of the same struct. More would hide more of a real gap.
enum { MEMBER_REACH = 64 };

const struct object *object_at(struct access access) {
  struct team_notes *team = access.lane->team;
  struct range byte = {access.address, access.address + 1};
  if (!team->recent || !range_contains(team->recent->reach, byte))
    team->recent = objects_find(byte);
  return team->recent;
}

const char *accessor_text(struct access access) {
  const struct team_notes *team = access.lane->team;
  return thread_text(team->launch, access.lane->thread, team->number);
}

const char *name_accessed(struct access access, const struct object *object) {
  const char *name = (object ? object->name : NULL) ?: site_at(access.tag & TAG_SITE).variable;
  const struct kernel_launch *launch = access.lane->team->launch->event;
  for (size_t i = 0; object && launch && i < launch->argument_count && !name; i++)
    if ((uintptr_t)launch->arguments[i].value == object->bytes.begin)
      name = item_name(launch->arguments[i].item->name);
  return name;
}

static const char *noun(struct access access) { return access.tag & TAG_WRITES ? "write" : "read"; }

static const char *noun_of(struct access access) {
  return access.tag & TAG_WRITES ? "write to" : "read of";
}

static const char *place(struct access access) {
  return position_of(access.lane->team, site_of(access));
}

static struct finding_key key_of(enum finding_kind kind, struct access access, uintptr_t subject) {
  return (struct finding_key){kind, access.lane->team->launch->position, subject};
}

// --- Where the device may not go ---

static void report_out_of_bounds(struct access access, const struct object *object) {
  if (!finding_begin(key_of(FINDING_OUT_OF_BOUNDS, access, subject_of(object))))
    return;
  bool is_before = access.address < object->bytes.begin;
  size_t distance = is_before ? object->bytes.begin - access.address
                              : access.address - MIN(access.address, object->bytes.end);
  finding_headline(place(access), "%s %s of %s", noun(access),
                   is_before ? "before the start" : "past the end",
                   name_or_default(name_accessed(access, object)));
  finding_detail("%s %ss %s, %s %s", accessor_text(access), noun(access),
                 size_text(access.size).text,
                 distance                              ? size_text(distance).text
                 : access.address == object->bytes.end ? "just"
                                                       : "in part",
                 is_before ? "before the start" : "past the end");
  finding_origin(object);
  finding_advice("correct the index or the loop's bounds%s",
                 object->kind == OBJECT_MAPPED      ? ", or map all that the region uses"
                 : object->kind == OBJECT_ALLOCATED ? ", or allocate more"
                                                    : "");
}

static void describe_late_use(struct access access, const struct object *object) {
  bool is_freed = object->kind == OBJECT_ALLOCATED;
  finding_headline(place(access), "%s %s after it was %s", noun_of(access),
                   name_or_default(name_accessed(access, object)), is_freed ? "freed" : "unmapped");
  finding_detail("%s %ss it", accessor_text(access), noun(access));
  finding_origin(object);
  finding_advice("%s", is_freed ? "free it only after the last region that uses it"
                                : "keep it mapped until this region has run, or map it here again");
}

// The argument that the kernel got as a host's address, and that is nearest below the access.
static const char *absent_argument(struct access access) {
  const struct kernel_launch *launch = access.lane->team->launch->event;
  const struct list_item *nearest = NULL;
  for (size_t i = 0; launch && i < launch->argument_count; i++) {
    const struct list_item *item = launch->arguments[i].item;
    if (item->state == ITEM_ABSENT && (uintptr_t)item->host <= access.address &&
        (!nearest || item->host > nearest->host))
      nearest = item;
  }
  return nearest ? item_name(nearest->name) : NULL;
}

static void describe_host_pointer(struct access access, const struct object *copy) {
  const char *name = site_at(access.tag & TAG_SITE).variable ?: absent_argument(access);
  const char *through = name ? intern(" through %s", name) : "";
  if (access.address < NULL_REACH) {
    finding_headline(place(access), "%s a null pointer's target%s", noun_of(access), through);
    finding_detail("%s %ss address %#lx", accessor_text(access), noun(access), access.address);
    finding_advice("allocate it on the host before it is mapped; a declare target pointer also "
                   "needs map(p[0:n])");
    return;
  }
  finding_headline(place(access), "%s host memory%s", noun_of(access), through);
  if (!copy) {
    finding_detail("%s %ss an address that was never mapped", accessor_text(access), noun(access));
    finding_advice("map what the pointer points to, as in map(p[0:n]) or map(s.p[0:n])");
    return;
  }
  finding_detail("%s %ss the host's original of %s, and not the device's copy",
                 accessor_text(access), noun(access), name_or_default(copy->name));
  finding_origin(copy);
  finding_advice("map it through this very pointer, as in map(s, s.p[0:n]), so that the device's "
                 "pointer is set too");
}

static const struct lane *owner_of_stack(const struct team *team, uintptr_t address) {
  for (const struct lane *lane = team->lanes; lane < team->lanes + team->launch->grid.threads;
       lane++)
    if (address - (uintptr_t)lane->stack < team->launch->stack_bytes)
      return lane;
  return NULL;
}

static void report_foreign_stack(struct access access, const struct lane *owner) {
  const struct team_notes *team = access.lane->team;
  if (!finding_begin(key_of(FINDING_UNMAPPED, access, site_of(access))))
    return;
  finding_headline(place(access), "%s another thread's stack", noun_of(access));
  finding_detail("%s %ss a variable of %s, which a GPU keeps to that thread", accessor_text(access),
                 noun(access), thread_text(team->launch, owner->thread, team->number));
  finding_advice("declare the variable outside the parallel region");
}

static void report_outside(struct access access) {
  const struct lane *owner = owner_of_stack(access.lane->team->team, access.address);
  if (owner) {
    report_foreign_stack(access, owner);
  } else if (finding_begin(key_of(FINDING_UNMAPPED, access, site_of(access)))) {
    const struct object *copy = objects_find_copy(access.address);
    (copy && copy->is_dead ? describe_late_use : describe_host_pointer)(access, copy);
  }
}

static bool admit_outside(struct access access) {
  const struct team_notes *team = access.lane->team;
  struct range range = range_of((void *)access.address, access.size);
  // amdgcn code reads its geometry there. The shadow is that of whatever had the address before.
  if (range_contains(range_of(team->team->launch, sizeof(struct launch)), range))
    return false;
  if (!team->launch->shares_host_memory || access.address < NULL_REACH) {
    report_outside(access);
    return false;
  }
  if (!objects_find(tile_around(access.address)))
    shadow_mark(tile_around(access.address), 0, STATE_VALID);
  return true;
}

bool admit(struct access access) {
  const struct object *object = object_at(access);
  if (!object)
    return admit_outside(access);
  if (object->is_dead) {
    if (finding_begin(key_of(FINDING_UNMAPPED, access, subject_of(object))))
      describe_late_use(access, object);
    return false;
  }
  if (!range_contains(object->bytes, range_of((void *)access.address, access.size))) {
    report_out_of_bounds(access, object);
    return false;
  }
  // These get their shadow as they are used, since little of the device heap ever is.
  bool is_lazy =
      object->kind == OBJECT_RUNTIME || (object->kind == OBJECT_VARIABLE && !object->host);
  if (is_lazy)
    shadow_mark(overlap_of(object->bytes, tile_around(access.address)), 0, STATE_VALID);
  return true;
}

// --- Values that it lacks ---

static void detail_offset(struct access access, const struct object *object, const char *rest) {
  size_t offset = access.address - object->bytes.begin;
  const char *what = access.size == range_size(object->bytes)
                         ? "it"
                         : intern("%s at offset %zu", size_text(access.size).text, offset);
  finding_detail("%s reads %s%s", accessor_text(access), what, rest);
  finding_origin(object);
}

static bool is_near_value(struct access access, const struct object *object) {
  struct range near =
      overlap_of(object->bytes, (struct range){access.address - MEMBER_REACH,
                                               access.address + access.size + MEMBER_REACH});
  FOR_EACH_PART (word, near, WORD_BYTES)
    if (~PEEK(tile_of(word.begin)->states[word_index(word.begin)]) &
        byte_mask(word.begin, range_size(word)))
      return true;
  return false;
}

void report_unwritten(struct access access) {
  const struct object *object = object_at(access);
  if (!object || (access.tag & TAG_PARTIAL && is_near_value(access, object)) ||
      !finding_begin(key_of(FINDING_UNWRITTEN, access, subject_of(object))))
    return;
  finding_headline(place(access), "read of %s, which has no value on the device",
                   name_or_default(name_accessed(access, object)));
  detail_offset(access, object, ", which nothing has written or copied there");
  finding_advice("%s, or set it on the device first",
                 object->kind == OBJECT_ALLOCATED
                     ? "copy the values in with omp_target_memcpy"
                     : "map it there with `to` or `tofrom` (a later map of present data copies "
                       "nothing)");
}

void report_stale(struct access access) {
  const struct object *object = object_at(access);
  if (!object || !finding_begin(key_of(FINDING_STALE, access, subject_of(object))))
    return;
  finding_headline(place(access), "read of an old copy of %s",
                   name_or_default(name_accessed(access, object)));
  detail_offset(access, object, ", which the host has changed since the last copy");
  finding_advice(
      "add `target update to(...)` after the host's change, or use map(always, to: ...)");
}
