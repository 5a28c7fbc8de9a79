// Tasks and dependences, which are libomp's.
#ifndef FERRY_TASKS_H
#define FERRY_TASKS_H

#include "core/abi.h"

#include <omp.h>
#include <stdbool.h>
#include <stddef.h>

struct task;
typedef int32_t (*task_routine)(int32_t thread, struct task *task);

// libomp leaves what follows this to the task's maker.
struct task {
  void *shared;
  task_routine entry;
  uint64_t reserved[2];
  void *spare; // unless it has a priority
};
enum { TASK_HAS_PRIORITY = 0x20, TASK_IS_DETACHABLE = 0x40 };

struct task *__kmpc_omp_task_alloc(const struct ident *loc, int32_t thread, int32_t flags,
                                   size_t task_bytes, size_t shared_bytes, task_routine entry);
struct task *__kmpc_omp_target_task_alloc(const struct ident *loc, int32_t thread, int32_t flags,
                                          size_t task_bytes, size_t shared_bytes,
                                          task_routine entry, int64_t device);
int32_t __kmpc_omp_task_with_deps(const struct ident *loc, int32_t thread, struct task *task,
                                  int32_t count, struct dependence *dependences,
                                  int32_t unaliased_count, struct dependence *unaliased);
void __kmpc_set_thread_limit(const struct ident *loc, int32_t thread, int32_t limit);

// Runs a function on a copy of its argument, in a target task that has the caller's activity and
// the dependences of the depend objects. False, with nothing done, if these are not valid.
bool defer(void (*run)(const void *argument), const void *argument, size_t size, int object_count,
           const omp_depend_t *objects);

// Returns once the tasks that these dependences name have completed.
void await_dependences(const struct ident *loc, int32_t thread, int32_t count,
                       struct dependence *dependences);

#endif
