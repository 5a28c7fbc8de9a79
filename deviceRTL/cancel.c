// The `cancel` and `cancellation point` constructs. Both return whether to leave.
#include "task.h"

enum { CANCEL_PARALLEL = 1, CANCEL_TASKGROUP = 4 }; // between them, `for` and `sections`

__attribute__((constructor(101))) static void announce(void) { __ferry_links_cancel = true; }

INLINE uint32_t flag_for(int32_t kind) {
  return kind == CANCEL_PARALLEL ? MEETING_REGION_CANCELLED : MEETING_WORK_CANCELLED;
}

ENTRY int32_t __kmpc_cancel(ident_t *loc, int32_t gtid, int32_t kind) {
  if (!is_cancellable())
    return false;
  if (kind == CANCEL_TASKGROUP) {
    if (ledger() && ledger()->scope.group)
      ledger()->scope.group->is_cancelled = true;
  } else if (nesting().is_active) {
    gpu_store(&__ferry_has_cancelled, true, SCOPE_TEAM);
    gpu_fence(SCOPE_TEAM);
    __scoped_atomic_fetch_or(&__ferry_meeting, flag_for(kind), __ATOMIC_RELAXED, SCOPE_TEAM);
  }
  // A wave runs two branches in either order, unless one may lead to the other. Lanes that know
  // that they leave could otherwise come after those that spin at the next barrier, waiting for the
  // flag.
  return GPU_IS_LOCKSTEP ? (int32_t)gpu_opaque(true) : true;
}

ENTRY int32_t __kmpc_cancellationpoint(ident_t *loc, int32_t gtid, int32_t kind) {
  return kind == CANCEL_TASKGROUP ? is_task_cancelled() : is_cancelled(flag_for(kind));
}
