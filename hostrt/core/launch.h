// From a construct's items to a running kernel.
#ifndef FERRY_LAUNCH_H
#define FERRY_LAUNCH_H

#include "construct.h"
#include "module.h"

// Enters the construct, unless it is a visit already, and puts the kernel on its queue.
void construct_launch(struct construct *construct, struct kernel *kernel,
                      const struct kernel_arguments *arguments);

#endif
