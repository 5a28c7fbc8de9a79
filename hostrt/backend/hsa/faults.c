// A kernel that fails never completes its signal. The runtime tells of it on a thread of its own:
// of a trap or a bad packet by the queue's callback, and of a memory fault by an event.
#include "gpu.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

static void note_failure(backend_context *gpu, const char *text) {
  const char *none = NULL;
  char *copy = allocated(strdup(text));
  if (!atomic_compare_exchange_strong(&gpu->failure, &none, copy))
    free(copy);
}

struct status gpu_health(const backend_context *gpu) {
  const char *failure = gpu->failure;
  return failure ? (struct status){STATUS_FAILED, failure} : OK;
}

void note_queue_error(int error, struct hsa_queue *ring, void *gpu) {
  note_failure(gpu, error == HSA_STATUS_ERROR_EXCEPTION ? "it executed a trap instruction"
                    : error == HSA_STATUS_ERROR_OUT_OF_RESOURCES
                        ? "the GPU has no room for its threads' stacks (see FERRY_STACK_SIZE)"
                        : hsa_outcome(error).text);
}

static const char *describe_fault(const struct hsa_event *event) {
  if (event->fault_reasons & (HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC))
    return "the GPU's memory has an uncorrectable error";
  return failure_text("illegal memory access in the %spage at 0x%" PRIx64,
                      event->fault_reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY ? "read-only " : "",
                      event->fault_address);
}

// The runtime aborts the process unless a handler succeeds. On a GPU where Ferry has nothing under
// way the fault is another library's, which would then wait for ever.
static int on_event(const struct hsa_event *event, void *unused) {
  bool is_fault = event->type == HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  backend_context *gpu =
      is_fault || event->type == HSA_AMD_GPU_HW_EXCEPTION_EVENT ? gpu_of(event->agent) : NULL;
  if (!gpu || !gpu->unfinished)
    return HSA_STATUS_ERROR;
  note_failure(gpu, is_fault ? describe_fault(event) : "the GPU was reset");
  return HSA_STATUS_SUCCESS;
}

struct status watch_for_faults(void) {
  return HSA(amd_register_system_event_handler, on_event, NULL);
}
