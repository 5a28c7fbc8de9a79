// Words for what events tell of, shared by all that print them.
#ifndef FERRY_DESCRIBE_H
#define FERRY_DESCRIBE_H

#include "event.h"

// "target enter data", "omp_target_memcpy".
const char *operation_name(const struct operation *operation);

// "file.c:12: target update", or with no line known "program+0x1234: target update".
struct position_text operation_text(const struct operation *operation);

// "map(to)", "firstprivate".
const char *clause_of(const struct list_item *item);

// "map(to) 'x[0:n]', 8 KiB at 0x7f00, on the device at 0x7e00".
struct list_item_text {
  char text[320];
};
struct list_item_text list_item_text(const struct list_item *item);

// "2", "infinite".
struct size_text references_text(uint64_t references);

// "'x[0:n]'", "an attached pointer", "memory".
struct item_text transfer_text(const struct transfer *transfer);

// "to the device".
const char *direction_text(enum direction direction);

// "SPMD", "generic".
const char *mode_text(enum ferry_execution_mode mode);

#endif
