// Copies between places in host memory that one memcpy would do badly.
#ifndef FERRY_COPYING_H
#define FERRY_COPYING_H

#include <stddef.h>

// Writes straight to memory, which memcpy does only when one call is larger than the cache.
void copy_past_cache(char *to, const char *from, size_t size);

void copy_strided(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width,
                  size_t rows);

#endif
