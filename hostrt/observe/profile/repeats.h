// Tells whether a copy carries the same bytes as the last one between that host memory and that
// device, in either direction. Reading the bytes takes longer than copying them, so it looks at the
// first few copies, and then ever more rarely.
#ifndef FERRY_REPEATS_H
#define FERRY_REPEATS_H

#include "core/event.h"

enum comparison { NOT_LOOKED_AT, UNDECIDED, CHANGED, UNCHANGED };

// Once the transfer has ended. Any thread may call it.
enum comparison repeats_compare(const struct transfer *transfer);

#endif
