// Explicit tasks. Each runs as soon as it is made, on the thread that makes it. That satisfies
// every dependence, leaves nothing to wait for, and lets a task reduce into the original variable.
#include "icv.h"
#include "memory.h"
#include "workshare.h"

typedef struct task task_t;
typedef int32_t (*task_fn)(int32_t gtid, task_t *task);

// Clang's part. A taskloop's bounds and the private variables follow.
struct task {
  void *shareds;
  task_fn routine;
  int32_t part;
  task_fn destructors;
};

enum { TASK_FINAL = 0x2, TASK_HAS_DESTRUCTORS = 0x8 };

// The runtime's part, which comes before it. Its size suits the alignment of any private variable.
struct header {
  _Alignas(64) uint32_t task_bytes;
  uint32_t shareds_bytes;
  int32_t flags;
  bool is_running, has_next_part;
  struct icvs outer_icvs;
};

static struct header *header_of(task_t *task) { return (struct header *)task - 1; }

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
  if (header_of(task)->flags & TASK_HAS_DESTRUCTORS)
    task->destructors(gtid, task);
  __ferry_heap_free(header_of(task));
}

void __kmpc_omp_task_begin_if0(ident_t *loc, int32_t gtid, task_t *task) {
  struct header *header = header_of(task);
  header->is_running = true;
  header->outer_icvs = icvs();
  icvs_to_change()->in_task = true;
  icvs_to_change()->in_final |= (header->flags & TASK_FINAL) != 0;
}

// An untied task is cut into parts, each of which submits the task again for the next.
void __kmpc_omp_task_complete_if0(ident_t *loc, int32_t gtid, task_t *task) {
  struct header *header = header_of(task);
  while (header->has_next_part) {
    header->has_next_part = false;
    task->routine(gtid, task);
  }
  set_icvs(header->outer_icvs);
  destroy(task, gtid);
}

int32_t __kmpc_omp_task(ident_t *loc, int32_t gtid, task_t *task) {
  header_of(task)->has_next_part = true;
  if (!header_of(task)->is_running) {
    __kmpc_omp_task_begin_if0(loc, gtid, task);
    __kmpc_omp_task_complete_if0(loc, gtid, task);
  }
  return 0;
}

int32_t __kmpc_omp_task_with_deps(ident_t *loc, int32_t gtid, task_t *task, int32_t count,
                                  void *list, int32_t noalias_count, void *noalias_list) {
  return __kmpc_omp_task(loc, gtid, task);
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

// --- What has nothing left to do ---

ENTRY void __kmpc_taskgroup(ident_t *loc, int32_t gtid) {}
ENTRY void __kmpc_end_taskgroup(ident_t *loc, int32_t gtid) {}
ENTRY int32_t __kmpc_omp_taskwait(ident_t *loc, int32_t gtid) { return 0; }
ENTRY int32_t __kmpc_omp_taskyield(ident_t *loc, int32_t gtid, int32_t end_part) { return 0; }

ENTRY void __kmpc_omp_wait_deps(ident_t *loc, int32_t gtid, int32_t count, void *list,
                                int32_t noalias_count, void *noalias_list) {}
ENTRY void __kmpc_omp_taskwait_deps_51(ident_t *loc, int32_t gtid, int32_t count, void *list,
                                       int32_t noalias_count, void *noalias_list, int32_t nowait) {}
ENTRY int32_t __kmpc_omp_reg_task_with_affinity(ident_t *loc, int32_t gtid, task_t *task,
                                                int32_t count, void *list) {
  return 0;
}

ENTRY void *__kmpc_taskred_init(int32_t gtid, int32_t count, void *items) { return NULL; }
ENTRY void *__kmpc_taskred_modifier_init(ident_t *loc, int32_t gtid, int32_t is_worksharing,
                                         int32_t count, void *items) {
  return NULL;
}
ENTRY void __kmpc_task_reduction_modifier_fini(ident_t *loc, int32_t gtid, int32_t is_worksharing) {
}
ENTRY void *__kmpc_task_reduction_get_th_data(int32_t gtid, void *group, void *original) {
  return original;
}

// Cancellation is never activated on a device, as omp_get_cancellation says: Clang's barriers there
// do not look for it, so the threads of a cancelled region would wait for each other for ever.
ENTRY int32_t __kmpc_cancel(ident_t *loc, int32_t gtid, int32_t kind) { return 0; }
ENTRY int32_t __kmpc_cancellationpoint(ident_t *loc, int32_t gtid, int32_t kind) { return 0; }
