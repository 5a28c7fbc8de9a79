// The device constructs.
#ifndef FERRY_TARGET_H
#define FERRY_TARGET_H

#include "abi.h"
#include "device.h"

void target_region(struct device *device, const void *region,
                   const struct kernel_arguments *arguments, bool is_nowait);
void target_enter_data(struct device *device, const struct map_clauses *clauses);
void target_exit_data(struct device *device, const struct map_clauses *clauses);
void target_update(struct device *device, const struct map_clauses *clauses);

#endif
