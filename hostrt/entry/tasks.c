#include "tasks.h"
#include "core/report.h"
#include "support/util.h"

#include <string.h>

struct deferred {
  struct task task;
  void (*run)(const void *argument);
  struct activity activity;
  char argument[];
};

int32_t __kmpc_global_thread_num(const struct ident *loc);
void __kmpc_omp_taskwait_deps_51(const struct ident *loc, int32_t thread, int32_t count,
                                 struct dependence *dependences, int32_t unaliased_count,
                                 struct dependence *unaliased, int32_t is_nowait);

static int32_t enter_task(int32_t thread, struct task *task) {
  struct deferred *deferred = (struct deferred *)task;
  activity = deferred->activity;
  deferred->run(deferred->argument);
  activity = (struct activity){0};
  return 0;
}

bool defer(void (*run)(const void *argument), const void *argument, size_t size, int object_count,
           const omp_depend_t *objects) {
  if (object_count < 0 || (object_count && !objects))
    return false;
  for (int i = 0; i < object_count; i++)
    if (!objects[i])
      return false;

  // A depend object points to an array. Clang keeps the length in the element before it.
  VECTOR(struct dependence) dependences = {0};
  for (int i = 0; i < object_count; i++) {
    const struct dependence *array = objects[i];
    for (uintptr_t j = 0; j < array[-1].address; j++)
      PUSH(dependences, array[j]);
  }

  static const struct ident nowhere = {.location = ";unknown;unknown;0;0;;"};
  int32_t thread = __kmpc_global_thread_num(&nowhere);
  struct deferred *task = (struct deferred *)__kmpc_omp_target_task_alloc(
      &nowhere, thread, 0, sizeof *task + size, 0, enter_task, DEFAULT_DEVICE);
  task->run = run;
  task->activity = activity;
  task->activity.is_nowait = true;
  memcpy(task->argument, argument, size);
  __kmpc_omp_task_with_deps(&nowhere, thread, &task->task, dependences.count, dependences.at, 0,
                            NULL);
  free(dependences.at);
  return true;
}

void await_dependences(const struct ident *loc, int32_t thread, int32_t count,
                       struct dependence *dependences) {
  if (count)
    __kmpc_omp_taskwait_deps_51(loc, thread, count, dependences, 0, NULL, false);
}
