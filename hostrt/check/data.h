// Follows mappings, allocations and copies, and reports what is wrong with them by themselves.
#ifndef FERRY_CHECK_DATA_H
#define FERRY_CHECK_DATA_H

#include "core/event.h"

void data_image_loaded(const struct module *module);
void data_items(const struct operation *operation, enum item_step step,
                const struct list_item *items, size_t count);
void data_transfers(const struct operation *operation, enum endpoint endpoint,
                    const struct transfer *transfers, size_t count);
void data_memory(const struct operation *operation, const struct memory_action *action);
void data_report_leaks(void);

#endif
