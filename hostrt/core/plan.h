// Adds a construct's copies to its batches, under the table's lock.
#ifndef FERRY_PLAN_H
#define FERRY_PLAN_H

#include "construct.h"

// The part of the item that its mapping holds.
struct range present_part(const struct item *item);

// Of the item's present part. Attached pointers keep their values on both sides.
void plan_copy(struct construct *construct, const struct item *item, enum direction direction);
// Of bytes inside the mapping, attached pointers and all.
void plan_upload(struct construct *construct, const struct mapping *mapping, void *host,
                 size_t size);
void plan_pointer(struct construct *construct, const struct mapping *holder,
                  struct attachment attachment);

#endif
