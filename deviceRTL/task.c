// Explicit tasks. Each runs on the thread that makes it, which lets it reduce into the original
// variable, and at once, which satisfies every dependence but one on a detached task (ledger.c).
#include "task.h"
#include "memory.h"
#include "workshare.h"

enum { TASK_FINAL = 0x2, TASK_HAS_DESTRUCTORS = 0x8 };

task_t *__kmpc_omp_task_alloc(ident_t *loc, int32_t gtid, int32_t flags, size_t task_bytes,
                              size_t shareds_bytes, task_fn routine) {
  task_bytes = __builtin_align_up(task_bytes, sizeof(void *));
  struct header *header = heap_or_fault(__ferry_heap_allocate_aligned(
      _Alignof(struct header), sizeof *header + task_bytes + shareds_bytes));
  *header = (struct header){task_bytes, shareds_bytes, .flags = flags};
  task_t *task = (task_t *)(header + 1);
  *task = (task_t){(char *)task + task_bytes, .routine = routine};
  return task;
}

static void destroy(task_t *task, int32_t gtid) {
  struct header *header = header_of(task);
  if (header->flags & TASK_HAS_DESTRUCTORS)
    task->destructors(gtid, task);
  if (header->stage == STAGE_UNLISTED)
    __ferry_heap_free(header);
  else
    header->stage = STAGE_ENDED;
}

void __kmpc_omp_task_begin_if0(ident_t *loc, int32_t gtid, task_t *task) {
  struct header *header = header_of(task);
  header->is_running = true;
  header->outer_icvs = icvs();
  icvs_to_change()->in_task = true;
  icvs_to_change()->in_final |= (header->flags & TASK_FINAL) != 0;
  if (!__ferry_links_detach)
    return;
  struct ledger *own = __ferry_open_ledger();
  header->outer_scope = own->scope;
  own->scope.task = ++own->clock;
  if (header->stage != STAGE_UNLISTED)
    header->stage = STAGE_RUNNING;
}

// An untied task is cut into parts, each of which submits the task again for the next.
void __kmpc_omp_task_complete_if0(ident_t *loc, int32_t gtid, task_t *task) {
  struct header *header = header_of(task);
  while (header->has_next_part) {
    header->has_next_part = false;
    task->routine(gtid, task);
  }
  set_icvs(header->outer_icvs);
  if (__ferry_links_detach)
    ledger()->scope = header->outer_scope;
  destroy(task, gtid);
}

void __ferry_run_task(task_t *task, int32_t gtid) {
  header_of(task)->has_next_part = !is_task_cancelled();
  __kmpc_omp_task_begin_if0(NULL, gtid, task);
  __kmpc_omp_task_complete_if0(NULL, gtid, task);
}

OUT_OF_LINE static void run_or_defer(task_t *task, int32_t gtid, struct dependences dependences) {
  // The children of a final task are undeferred.
  if (has_listed_tasks() && icvs().in_final)
    __ferry_await_dependences(dependences);
  else if (has_listed_tasks() && __ferry_defer_task(header_of(task), dependences))
    return;
  __ferry_run_task(task, gtid);
}

int32_t __kmpc_omp_task_with_deps(ident_t *loc, int32_t gtid, task_t *task, int32_t count,
                                  const struct dependence *list, int32_t noalias_count,
                                  void *noalias_list) {
  if (__ferry_links_detach)
    run_or_defer(task, gtid, (struct dependences){list, count});
  else
    __ferry_run_task(task, gtid);
  return 0;
}

int32_t __kmpc_omp_task(ident_t *loc, int32_t gtid, task_t *task) {
  if (header_of(task)->is_running)
    header_of(task)->has_next_part = true;
  else
    __kmpc_omp_task_with_deps(loc, gtid, task, 0, NULL, 0, NULL);
  return 0;
}

// --- taskloop ---

typedef void (*duplicate_fn)(task_t *copy, task_t *pattern, int32_t is_last);
enum { TASKLOOP_GRAINSIZE = 1, TASKLOOP_NUM_TASKS = 2 };

static task_t *copy_task(task_t *pattern) {
  const struct header *header = header_of(pattern);
  task_t *task = __kmpc_omp_task_alloc(NULL, GTID_UNKNOWN, header->flags, header->task_bytes,
                                       header->shareds_bytes, pattern->routine);
  void *shareds = task->shareds;
  __builtin_memcpy(task, pattern, header->task_bytes + header->shareds_bytes);
  task->shareds = shareds;
  return task;
}

// `lower` and `upper` point into the pattern: Clang's into the task, Flang's into its shareds.
void __kmpc_taskloop_5(ident_t *loc, int32_t gtid, task_t *pattern, int32_t condition,
                       int64_t *lower, int64_t *upper, int64_t step, int32_t no_group,
                       int32_t clause, uint64_t value, int32_t is_strict, duplicate_fn duplicate) {
  uint64_t count = *upper < *lower ? 0 : (uint64_t)(*upper - *lower) + 1;
  value = max(value, 1);
  bool has_exact_grain = clause == TASKLOOP_GRAINSIZE && is_strict;
  uint64_t tasks = has_exact_grain                ? (count + value - 1) / value
                   : clause == TASKLOOP_GRAINSIZE ? max(count / value, 1)
                   : clause == TASKLOOP_NUM_TASKS ? value
                                                  : 1;
  tasks = min(min(tasks, count), has_exact_grain ? UINT64_MAX : UINT32_MAX);
  for (uint64_t i = 0; i < tasks; i++) {
    struct piece piece = has_exact_grain ? chunk_piece(count, value, i)
                                         : block_piece(count, (struct rank){i, tasks});
    task_t *task = copy_task(pattern);
    ptrdiff_t shift = (char *)task - (char *)pattern;
    *(int64_t *)((char *)lower + shift) = *lower + (int64_t)piece.first;
    *(int64_t *)((char *)upper + shift) = *lower + (int64_t)(piece.first + piece.size) - 1;
    if (duplicate)
      duplicate(task, pattern, i == tasks - 1);
    __kmpc_omp_task(loc, gtid, task);
  }
  destroy(pattern, gtid);
}

void __kmpc_taskloop(ident_t *loc, int32_t gtid, task_t *pattern, int32_t condition, int64_t *lower,
                     int64_t *upper, int64_t step, int32_t no_group, int32_t clause, uint64_t value,
                     duplicate_fn duplicate) {
  __kmpc_taskloop_5(loc, gtid, pattern, condition, lower, upper, step, no_group, clause, value,
                    false, duplicate);
}

// --- Waiting ---

INLINE bool keeps_taskgroups(void) { return __ferry_links_detach || is_cancellable(); }

OUT_OF_LINE void __kmpc_taskgroup(ident_t *loc, int32_t gtid) {
  if (!keeps_taskgroups())
    return;
  struct ledger *own = __ferry_open_ledger();
  struct taskgroup *group = heap_or_fault(__ferry_heap_allocate(sizeof *group, 1));
  *group = (struct taskgroup){.outer = own->scope.group};
  own->scope.group = group;
}

OUT_OF_LINE void __kmpc_end_taskgroup(ident_t *loc, int32_t gtid) {
  if (!keeps_taskgroups())
    return;
  await_tasks(AWAIT_GROUP);
  struct taskgroup *group = ledger()->scope.group;
  ledger()->scope.group = group->outer;
  __ferry_heap_free(group);
}

ENTRY int32_t __kmpc_omp_taskwait(ident_t *loc, int32_t gtid) {
  await_tasks(AWAIT_CHILDREN);
  return 0;
}

ENTRY int32_t __kmpc_omp_taskyield(ident_t *loc, int32_t gtid, int32_t end_part) {
  if (has_listed_tasks())
    __ferry_run_ready_tasks();
  return 0;
}

static int32_t do_nothing(int32_t gtid, task_t *task) { return 0; }

OUT_OF_LINE void __kmpc_omp_taskwait_deps_51(ident_t *loc, int32_t gtid, int32_t count,
                                             const struct dependence *list, int32_t noalias_count,
                                             void *noalias_list, int32_t nowait) {
  if (!has_listed_tasks())
    return;
  if (nowait)
    __kmpc_omp_task_with_deps(loc, gtid,
                              __kmpc_omp_task_alloc(loc, gtid, 0, sizeof(task_t), 0, do_nothing),
                              count, list, 0, NULL);
  else
    __ferry_await_dependences((struct dependences){list, count});
}

ENTRY void __kmpc_omp_wait_deps(ident_t *loc, int32_t gtid, int32_t count,
                                const struct dependence *list, int32_t noalias_count,
                                void *noalias_list) {
  __kmpc_omp_taskwait_deps_51(loc, gtid, count, list, noalias_count, noalias_list, false);
}

// --- Clauses that leave little to do ---

ENTRY int32_t __kmpc_omp_reg_task_with_affinity(ident_t *loc, int32_t gtid, task_t *task,
                                                int32_t count, void *list) {
  return 0;
}

ENTRY void *__kmpc_taskred_init(int32_t gtid, int32_t count, void *items) { return NULL; }
ENTRY void *__kmpc_taskred_modifier_init(ident_t *loc, int32_t gtid, int32_t is_worksharing,
                                         int32_t count, void *items) {
  __kmpc_taskgroup(loc, gtid);
  return NULL;
}
ENTRY void __kmpc_task_reduction_modifier_fini(ident_t *loc, int32_t gtid, int32_t is_worksharing) {
  __kmpc_end_taskgroup(loc, gtid);
}
ENTRY void *__kmpc_task_reduction_get_th_data(int32_t gtid, void *group, void *original) {
  return original;
}
