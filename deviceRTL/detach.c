// The `detach` clause. An event is its task's header.
#include "identity.h"
#include "task.h"

__attribute__((constructor(101))) static void announce(void) { __ferry_links_detach = true; }

OUT_OF_LINE void *__kmpc_task_allow_completion_event(ident_t *loc, int32_t gtid, task_t *task) {
  struct header *header = header_of(task);
  header->owner = identity();
  header->awaits_event = true;
  __ferry_list_task(header);
  return header;
}

// In lockstep, whether a lane gets here before the one that waits for it is the compiler's choice.
OUT_OF_LINE void omp_fulfill_event(uintptr_t event) {
  struct header *header = (struct header *)event;
  forbid_guarding();
  if (header->owner != identity() && is_in_lockstep_with(header->owner))
    fault(FERRY_FAULT_LOCKSTEP_EVENT);
  gpu_fence(SCOPE_DEVICE);
  gpu_store(&header->awaits_event, false, SCOPE_DEVICE);
}
