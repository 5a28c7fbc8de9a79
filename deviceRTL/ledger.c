// Tasks that outlive their construct: a detached one until its event is fulfilled, and those that
// depend on an incomplete one.
//
// The thread that makes such a task lists it in its ledger, and is the only one to run or free it.
// Another thread only ever clears `awaits_event`. A thread runs its ready tasks wherever it waits
// for any, but in a task only that task's descendants, as OpenMP demands. Those are the ones listed
// since it began.
#include "memory.h"
#include "task.h"

enum { DEPEND_IN = 0x1, DEPEND_INOUTSET = 0x8, DEPEND_ALL_MEMORY = 0x80 };

// The pauses after which a lane in lockstep concludes that the thread to fulfil its event is one
// that it keeps from running. More take longer to say so; fewer may give up on a slow wave.
enum { LOCKSTEP_PATIENCE = 1 << 20 };

OUT_OF_LINE struct ledger *__ferry_open_ledger(void) {
  if (!ledger()) {
    struct ledger *fresh = heap_or_fault(__ferry_heap_allocate(sizeof *fresh, 1));
    *fresh = (struct ledger){0};
    swap_ledger(fresh);
    gpu_store(&__ferry_has_ledgers, true, SCOPE_TEAM);
  }
  return ledger();
}

OUT_OF_LINE void __ferry_close_ledger(void) {
  await_tasks(AWAIT_ALL);
  if (ledger())
    __ferry_heap_free(swap_ledger(NULL));
}

OUT_OF_LINE void __ferry_list_task(struct header *header) {
  struct ledger *own = __ferry_open_ledger();
  header->stage = STAGE_MADE;
  header->time = ++own->clock;
  header->parent = own->scope;
  header->parent_icvs = icvs();
  struct header **end = &own->listed;
  while (*end)
    end = &(*end)->next;
  *end = header;
}

static void keep_dependences(struct header *header, struct dependences dependences) {
  size_t bytes = dependences.count * sizeof *dependences.at;
  if (bytes)
    header->dependences = (struct dependences){
        __builtin_memcpy(heap_or_fault(__ferry_heap_allocate(bytes, 1)), dependences.at, bytes),
        dependences.count};
}

static bool conflict(struct dependences first, struct dependences second) {
  for (const struct dependence *a = first.at; a < first.at + first.count; a++)
    for (const struct dependence *b = second.at; b < second.at + second.count; b++) {
      bool commute = a->kind == b->kind && (a->kind == DEPEND_IN || a->kind == DEPEND_INOUTSET);
      if ((a->kind | b->kind) & DEPEND_ALL_MEMORY || (a->address == b->address && !commute))
        return true;
    }
  return false;
}

// Whether a child of `parent` that is listed before `end` conflicts with these.
static bool is_blocked(uint64_t parent, struct dependences dependences, const struct header *end) {
  for (const struct header *other = ledger()->listed; other && other != end; other = other->next)
    if (other->parent.task == parent && conflict(other->dependences, dependences))
      return true;
  return false;
}

static void run_deferred(struct header *header) {
  struct scope scope = ledger()->scope;
  struct icvs own_icvs = icvs();
  ledger()->scope = header->parent;
  set_icvs(header->parent_icvs);
  __ferry_run_task((task_t *)(header + 1), GTID_UNKNOWN);
  set_icvs(own_icvs);
  ledger()->scope = scope;
}

// A task waits only for earlier ones, so one pass does all that can be done for now. While a task
// runs, only later ones leave the list.
OUT_OF_LINE void __ferry_run_ready_tasks(void) {
  uint64_t began = ledger()->scope.task;
  for (struct header **link = &ledger()->listed; *link;) {
    struct header *header = *link;
    bool is_descendant = header->time > began;
    if (is_descendant && header->stage == STAGE_DEFERRED &&
        !is_blocked(header->parent.task, header->dependences, header))
      run_deferred(header);
    if (!is_descendant || header->stage != STAGE_ENDED ||
        gpu_load(&header->awaits_event, SCOPE_DEVICE)) {
      link = &header->next;
      continue;
    }
    gpu_fence(SCOPE_DEVICE);
    *link = header->next;
    if (header->dependences.count)
      __ferry_heap_free((void *)header->dependences.at);
    __ferry_heap_free(header);
  }
}

OUT_OF_LINE bool __ferry_defer_task(struct header *header, struct dependences dependences) {
  __ferry_run_ready_tasks();
  bool must_wait = is_blocked(ledger()->scope.task, dependences, header);
  if (must_wait && header->stage == STAGE_UNLISTED)
    __ferry_list_task(header);
  if (header->stage == STAGE_MADE)
    keep_dependences(header, dependences);
  if (must_wait)
    header->stage = STAGE_DEFERRED;
  return must_wait;
}

static void wait_a_little(uint32_t *pauses) {
  if (GPU_IS_LOCKSTEP && nesting().active_level && ++*pauses == LOCKSTEP_PATIENCE)
    fault(FERRY_FAULT_LOCKSTEP_EVENT);
  gpu_pause();
}

static bool is_any_incomplete(enum awaited which) {
  struct scope scope = ledger()->scope;
  for (const struct header *header = ledger()->listed; header; header = header->next)
    if (which == AWAIT_ALL || (which == AWAIT_CHILDREN ? header->parent.task == scope.task
                                                       : header->parent.group == scope.group))
      return true;
  return false;
}

OUT_OF_LINE void __ferry_await_tasks(enum awaited which) {
  uint32_t pauses = 0;
  while (has_listed_tasks() && (__ferry_run_ready_tasks(), is_any_incomplete(which)))
    wait_a_little(&pauses);
  gpu_end_wait();
}

// This is also all that the runtime hears of the dependences of an undeferred task, which it has
// just made. If that is detached, later tasks must wait for it.
OUT_OF_LINE void __ferry_await_dependences(struct dependences dependences) {
  uint32_t pauses = 0;
  uint64_t task = ledger()->scope.task;
  while (__ferry_run_ready_tasks(), is_blocked(task, dependences, NULL))
    wait_a_little(&pauses);
  gpu_end_wait();
  for (struct header *header = ledger()->listed; header; header = header->next)
    if (header->stage == STAGE_MADE && header->parent.task == task)
      keep_dependences(header, dependences);
}
