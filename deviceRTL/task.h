// Explicit tasks, and what a thread remembers of those that are not complete.
#ifndef FERRY_TASK_H
#define FERRY_TASK_H

#include "cancel.h"
#include "icv.h"

// As __ferry_links_cancel, for `detach`.
extern bool __ferry_links_detach;

// OpenMPOpt compares every pair of accesses to team-shared state. With these functions inlined into
// each task construct, that takes it minutes.
#define OUT_OF_LINE __attribute__((noinline))

typedef struct task task_t;
typedef int32_t (*task_fn)(int32_t gtid, task_t *task);

// Clang's part. A taskloop's bounds and the private variables follow.
struct task {
  void *shareds;
  task_fn routine;
  int32_t part;
  task_fn destructors;
};

struct dependence {
  uintptr_t address;
  size_t size;
  uint8_t kind;
};

struct dependences {
  const struct dependence *at;
  int32_t count;
};

struct taskgroup {
  struct taskgroup *outer;
  bool is_cancelled;
};

// Where a thread is among its tasks.
struct scope {
  uint64_t task; // the time at which the current one began; 0 for the implicit task
  struct taskgroup *group;
};

enum stage : uint8_t {
  STAGE_UNLISTED, // in no ledger: it runs as soon as it is submitted, and is then complete
  STAGE_MADE,
  STAGE_DEFERRED,
  STAGE_RUNNING,
  STAGE_ENDED,
};

// The runtime's part, which comes before Clang's. Its size suits any private variable's alignment.
struct header {
  _Alignas(64) uint32_t task_bytes;
  uint32_t shareds_bytes;
  int32_t flags;
  bool is_running, has_next_part;
  enum stage stage;
  struct icvs outer_icvs;
  struct scope outer_scope;

  // Of a listed task:
  struct header *next;
  uint64_t time;
  struct scope parent;
  struct icvs parent_icvs;
  struct dependences dependences;
  uint64_t owner;
  uint32_t awaits_event;
};

INLINE struct header *header_of(task_t *task) { return (struct header *)task - 1; }

// Each implicit task that needs one has its own, which only its thread uses.
struct ledger {
  struct header *listed; // oldest first
  uint64_t clock;        // ticks as tasks are listed and begin
  struct scope scope;
};

// In heap units, as pointers would take twice the team-shared memory; 0 for none. The flag lets the
// optimiser delete them from a kernel without tasks.
extern __gpu_local uint32_t __ferry_own_ledger[GPU_MAX_THREADS];
extern __gpu_local bool __ferry_has_ledgers;

INLINE bool may_have_ledgers(void) { return __ferry_links_detach || __ferry_links_cancel; }

INLINE struct ledger *ledger(void) {
  uintptr_t units = __ferry_links_detach || (__ferry_links_cancel && __ferry_has_ledgers)
                        ? __ferry_own_ledger[gpu_thread()]
                        : 0;
  return units ? (struct ledger *)((char *)__ferry_device.heap + units * FERRY_HEAP_UNIT) : NULL;
}

// Returns the one before.
INLINE struct ledger *swap_ledger(struct ledger *next) {
  struct ledger *before = ledger();
  if (may_have_ledgers())
    __ferry_own_ledger[gpu_thread()] =
        next ? ((char *)next - (char *)__ferry_device.heap) / FERRY_HEAP_UNIT : 0;
  return before;
}

INLINE bool is_task_cancelled(void) {
  for (struct taskgroup *group = ledger() ? ledger()->scope.group : NULL; group;
       group = group->outer)
    if (group->is_cancelled)
      return true;
  return is_cancelled(MEETING_REGION_CANCELLED);
}

// --- task.c ---

// Runs a task's body, or discards it if it is cancelled.
void __ferry_run_task(task_t *task, int32_t gtid);

// --- ledger.c ---

struct ledger *__ferry_open_ledger(void);
void __ferry_close_ledger(void);
void __ferry_list_task(struct header *header);

// True if the task has to wait for an earlier one, and will run once that is complete.
bool __ferry_defer_task(struct header *header, struct dependences dependences);
void __ferry_run_ready_tasks(void);

enum awaited { AWAIT_ALL, AWAIT_CHILDREN, AWAIT_GROUP };
void __ferry_await_tasks(enum awaited which);
void __ferry_await_dependences(struct dependences dependences);

// Only `detach` leaves a task incomplete.
INLINE bool has_listed_tasks(void) { return __ferry_links_detach && ledger() && ledger()->listed; }

INLINE void await_tasks(enum awaited which) {
  if (__ferry_links_detach)
    __ferry_await_tasks(which);
}

INLINE void end_implicit_task(void) {
  if (__ferry_links_detach || ledger())
    __ferry_close_ledger();
}

#endif
