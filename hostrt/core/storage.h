// Where on the device a construct's new items go.
#ifndef FERRY_STORAGE_H
#define FERRY_STORAGE_H

#include "construct.h"

// Finds storage for the mappings that the items have just made, under the table's lock.
void place_new_mappings(struct construct *construct);

void place_private_copy(struct construct *construct, struct item *item);

#endif
