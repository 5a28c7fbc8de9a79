// Adds a construct's copies to its batches, under the table's lock.
#ifndef FERRY_PLAN_H
#define FERRY_PLAN_H

#include "construct.h"

// The part of the item that its mapping holds.
struct range present_part(const struct item *item);

// Of the item's present part. Attached pointers keep their values on both sides.
void plan_copy(struct construct *construct, const struct item *item, enum direction direction);
// Uploads the Fortran descriptor that an ATTACH item is based on, attached pointers and all.
void plan_descriptor(struct construct *construct, const struct mapping *holder,
                     const struct item *item);
void plan_pointer(struct construct *construct, const struct mapping *holder,
                  struct attachment attachment);

#endif
