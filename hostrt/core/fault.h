// What the user is told when work on a device fails.
#ifndef FERRY_FAULT_H
#define FERRY_FAULT_H

#include "queue.h"

// Ends the program. `was_running` if the failure came while the thread waited for work that the
// device had accepted.
_Noreturn void report_fault(struct queue *queue, struct status status, bool was_running);

#endif
