// How much memory the host has behind an address, as far as that can be known from outside.
#ifndef FERRY_CHECK_HOST_MEMORY_H
#define FERRY_CHECK_HOST_MEMORY_H

#include "support/ranges.h"

// The size of the block that starts at the range, if it is one of glibc's malloc and the range goes
// beyond it. Otherwise 0. Blocks that threads other than the first allocate may not be known.
size_t outgrown_block_size(struct range range);

bool has_unmapped_pages(struct range range);

#endif
