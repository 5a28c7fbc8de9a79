// Tasks and dependences, which are libomp's.
#ifndef FERRY_TASKS_H
#define FERRY_TASKS_H

#include "core/abi.h"

#include <omp.h>
#include <stdbool.h>
#include <stddef.h>

// Runs a function on a copy of its argument, in a target task that has the dependences of the
// depend objects. False, with nothing done, if these are not valid.
bool defer(void (*run)(const void *argument), const void *argument, size_t size, int object_count,
           const omp_depend_t *objects);

// Returns once the tasks that these dependences name have completed.
void await_dependences(const struct ident *loc, int32_t thread, int32_t count,
                       struct dependence *dependences);

#endif
