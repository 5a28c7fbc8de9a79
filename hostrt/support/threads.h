// Ferry's own threads.
#ifndef FERRY_THREADS_H
#define FERRY_THREADS_H

#include <sched.h>
#include <stdbool.h>

// The process's CPUs, whichever OpenMP has bound the calling thread to.
cpu_set_t cpus_of_process(void);
// Those of them that are on the calling thread's NUMA node.
cpu_set_t cpus_for_helpers(void);

// It takes none of the program's signals, and is never joined. False, with errno, if it fails.
bool start_helper_thread(const char *name, const cpu_set_t *cpus, void *(*run)(void *),
                         void *argument);

#endif
