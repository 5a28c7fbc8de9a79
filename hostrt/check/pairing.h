// Finds device copies that the host's changes have left behind.
//
// Host code is not instrumented. So each word of a mapping keeps a digest of the host's word from
// its last transfer, and a launch compares a tile's digests with the host's memory when it first
// touches that tile. A digest has eight bits, and so misses one change of a word in 256.
#ifndef FERRY_CHECK_PAIRING_H
#define FERRY_CHECK_PAIRING_H

#include "objects.h"

// This part of the object is now as new as the host's.
void pairing_renew(const struct object *object, struct range part);
// Pairs a variable that has the image's initial value, which the host may have changed already.
void pairing_start(const struct object *object);

// Marks the stale words of the address's tile, unless that has been done since `time`.
void pairing_compare(uintptr_t address, uint32_t time);

#endif
