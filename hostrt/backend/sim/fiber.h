// Stacks, and switching between them. swapcontext would make a system call at every switch, and a
// team switches at every shuffle.
#ifndef FERRY_SIM_FIBER_H
#define FERRY_SIM_FIBER_H

#include "support/status.h"

#include <stddef.h>

// Each stack takes two of the 65,530 memory maps that Linux allows a process.
enum { SIM_RESIDENT_THREADS = 16384 };

// Stacks are kept for reuse, so every call must name the same size. Each has a guard page below it.
// Waits while SIM_RESIDENT_THREADS are in use.
struct status stacks_take(char **stacks, size_t count, size_t size);
void stacks_return(char **stacks, size_t count);

// Returns the stack pointer of a fiber that will start in `function`, which must not return.
void *fiber_prepare(char *top, void (*function)(void));

// Leaves all of the calling fiber's state on its stack, from *save upwards.
void fiber_switch(void **save, void *resume);

#endif
