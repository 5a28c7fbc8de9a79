// Where in the source the host has done something.
#ifndef FERRY_CHECK_POSITIONS_H
#define FERRY_CHECK_POSITIONS_H

#include "core/report.h"

// Equal positions are the same pointer. Those without a file are looked up only if they are shown.
const char *host_position(const struct activity *source);

// "file.c:12", without the folder; or else "line 12, in main", or nothing.
const char *shown_position(const char *position);

#endif
