// The pieces of memory that device code may use, and those that it could until lately.
#ifndef FERRY_CHECK_OBJECTS_H
#define FERRY_CHECK_OBJECTS_H

#include "shadow.h"

enum object_kind {
  OBJECT_RUNTIME,   // the runtime's own, such as the device heap; or not yet announced
  OBJECT_MAPPED,    // a mapping's storage
  OBJECT_PRIVATE,   // a firstprivate item's
  OBJECT_ALLOCATED, // by omp_target_alloc or the like
  OBJECT_VARIABLE,  // of an image
};

// What the program did, and where. The texts last for ever.
struct deed {
  const char *construct, *position;
};

struct object {
  struct range reach; // with the gaps around it, in which no other object lies
  struct range bytes;
  enum object_kind kind;
  bool is_dead;
  bool is_spacious;   // its gaps are wide
  const char *name;   // in quotes; NULL if unknown
  const char *clause; // that mapped it: "map(to)"
  const char *host;   // what `bytes` is a copy of, if anything
  uint64_t operation; // that made it
  struct deed made, ended;
};

// The monitor's allocator, which puts gaps around each block and is slow to use it again.
void *objects_allocate(size_t size);
void objects_release(void *memory);

void objects_add_variable(struct range bytes, size_t gap, const char *name);
void objects_remove_variable(uintptr_t address);

// The first object whose reach overlaps the range, or NULL. The record stays readable for ever, but
// may come to describe another object long after this one's release.
struct object *objects_find(struct range range);

// The latest mapping of this host address, live or dead, or NULL.
const struct object *objects_find_copy(uintptr_t host);

void objects_visit(void (*visit)(const struct object *));

#endif
