// The forms that a setting's value can have. Letter case does not matter in any.
#ifndef FERRY_PARSE_H
#define FERRY_PARSE_H

#include <stdbool.h>
#include <stdint.h>

// One of `choices`, which are separated by |. The value is its index.
bool parse_choice(const char *text, const char *choices, uint64_t *value);
// 0 or 1, from those or from "off", "yes", "true" and the like.
bool parse_switch(const char *text, uint64_t *value);
// From 1 to INT32_MAX.
bool parse_count(const char *text, uint64_t *value);
// 32 bits: "17", "0x11", or "-1" for all.
bool parse_bits(const char *text, uint64_t *value);
// "4096", "64k", "1.5 GB", "2GiB". The multiples are of 1024.
bool parse_size(const char *text, uint64_t *value);

#endif
