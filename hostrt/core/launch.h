// From a construct's items to a running kernel.
#ifndef FERRY_LAUNCH_H
#define FERRY_LAUNCH_H

#include "construct.h"
#include "module.h"

// Puts the kernel on the construct's queue. Entering is part of it, since the kernel has a say in
// where its results go. A region in a chain has been entered already, as a visit.
void construct_enter_and_launch(struct construct *construct, struct kernel *kernel,
                                const struct kernel_arguments *arguments);

#endif
