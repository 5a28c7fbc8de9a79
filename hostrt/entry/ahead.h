// Launching a `nowait` region ahead of its task.
#ifndef FERRY_AHEAD_H
#define FERRY_AHEAD_H

#include "core/chain.h"

// For a `nowait` region that is about to run. True if it is not to: it has been launched ahead, or
// its task will come again. `device` is NULL for the host.
bool ahead_takes(struct device *device, const void *region,
                 const struct kernel_arguments *arguments);

#endif
