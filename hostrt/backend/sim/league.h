// Runs a kernel's teams on the host's cores.
#ifndef FERRY_SIM_LEAGUE_H
#define FERRY_SIM_LEAGUE_H

#include "team.h"

// The teams that the simulated device holds at once, which may wait for each other. It does not
// depend on the host, so that a reduction adds in the same order everywhere.
enum { SIM_PROCESSORS = 128 };

// Returns when the kernel has ended, or at once when it fails. Other teams may then run on.
struct status league_run(const struct launch *launch, uint64_t deadlock_seconds);

// Turns a signal in simulated code into a failure of its kernel, on the calling thread.
void catch_faults(void);

#endif
