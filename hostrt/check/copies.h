// Checks copies to and from a device, and notes what they bring.
#ifndef FERRY_CHECK_COPIES_H
#define FERRY_CHECK_COPIES_H

#include "core/event.h"
#include "objects.h"

void copies_told(const struct operation *operation, enum endpoint endpoint,
                 const struct transfer *transfers, size_t count);

// The live object that holds the span, or NULL. One that it leaves, or that is dead, is reported.
const struct object *check_device_side(const struct operation *operation, struct range span);

#endif
