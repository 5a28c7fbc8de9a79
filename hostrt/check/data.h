// Follows mappings and allocations from their start to their end.
#ifndef FERRY_CHECK_DATA_H
#define FERRY_CHECK_DATA_H

#include "core/event.h"
#include "objects.h"

void data_image_loaded(const struct module *module);
void data_items(const struct operation *operation, enum item_step step,
                const struct list_item *items, size_t count);
void data_memory(const struct operation *operation, const struct memory_action *action);
void data_report_leaks(void);

struct deed deed_of(const struct operation *operation);
// Warns if the range has results that nothing has taken. `how` says what becomes of them.
void check_results(const struct object *object, struct range range, const char *position,
                   const char *how, const char *advice);

#endif
