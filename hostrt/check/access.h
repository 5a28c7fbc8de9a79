// One access of device code, and the reports about it.
#ifndef FERRY_CHECK_ACCESS_H
#define FERRY_CHECK_ACCESS_H

#include "hooks.h"
#include "order.h"

struct access {
  struct lane_notes *lane;
  uintptr_t address;
  size_t size;
  uint32_t tag;
};

static inline uint32_t site_of(struct access access) {
  return access.tag & TAG_SITE ?: access.lane->site;
}

// The one whose reach has the address, or NULL.
const struct object *object_at(struct access access);
// "thread 3 of team 1".
const char *accessor_text(struct access access);
// NULL if unknown, as the object may be.
const char *name_accessed(struct access access, const struct object *object);

// Whether the access is to be followed in the shadow. One that the device may not make is reported.
bool admit(struct access access);

void report_unwritten(struct access access);
void report_stale(struct access access);

struct race {
  union record earlier;
  bool has_earlier_written;
  bool is_harmless; // no value depends on which of the two comes first
  enum order order;
};
void report_race(struct access access, struct race race);

#endif
