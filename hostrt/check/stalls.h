// Teams that cannot go on: barriers that some threads miss, deadlocks, and full stacks.
#ifndef FERRY_CHECK_STALLS_H
#define FERRY_CHECK_STALLS_H

#include "notes.h"

// As a barrier of the whole team opens.
void check_barrier(struct team *team);

// False if there is nothing to add to the simulator's message.
bool explain_failure(const struct team *team, enum failure kind);

// What a GPU gives each thread of a kernel that recurses.
extern size_t recursion_limit;

#endif
