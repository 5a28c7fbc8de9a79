// The checker. It hears from the core what is mapped and copied (data.c, copies.c), and from the
// simulator how threads meet (order.c, stalls.c). Instrumented code tells it of each access
// (hooks.c).
#include "backend/sim/monitor.h"
#include "copies.h"
#include "data.h"
#include "findings.h"
#include "instrument.h"
#include "order.h"
#include "positions.h"
#include "running.h"
#include "stalls.h"

#include <stdatomic.h>
#include <unistd.h>

// The least that a back end gives each thread of a kernel that recurses.
enum { GPU_STACK_BYTES = 8 << 10 };

static bool is_strict;

// The simulator runs a kernel within the call that launches it.
static _Thread_local struct launch_notes current;
static _Thread_local const struct device *loading_device;

// --- The simulator's side ---

static void instrument(struct rewriter *rewriter) {
  instrument_functions(rewriter);
  instrument_variables(rewriter);
}

static void launch_starts(struct launch *launch) {
  if (!current.event)
    current = (struct launch_notes){
        .position = "", .shares_host_memory = loading_device && loading_device->shares_host_memory};
  current.start = order_launch_starts();
  current.threads = launch->grid.threads;
  launch->notes = &current;
  if (current.event)
    running_add(&current);
}

static void team_starts(struct team *team) {
  static _Thread_local struct team_notes *notes;
  notes = notes ?: NEW(struct team_notes);
  const struct launch *launch = team->launch;
  const struct launch_notes *launch_notes = launch->notes;
  struct lane_notes *lanes = notes->lanes ?: NEW_ARRAY(struct lane_notes, SIM_MAX_THREADS);
  *notes = (struct team_notes){team,
                               launch_notes,
                               range_of(team->shared, team_shared_bytes(launch)),
                               team->number,
                               launch->kernel->warp_size,
                               .lanes = lanes};
  for (uint32_t i = 0; i < launch->grid.threads; i++) {
    lanes[i] = (struct lane_notes){(uintptr_t)team->lanes[i].stack, launch->stack_bytes, i,
                                   launch_notes->start, .team = notes};
    team->lanes[i].notes = &lanes[i];
  }
  order_team_starts(team);
}

static void barrier_opens(struct team *team, uint32_t quorum) {
  if (quorum == WHOLE_TEAM)
    check_barrier(team);
  order_barrier_opens(team);
}

// The program is about to end, with no exit handlers.
static bool explain(const struct team *team, enum failure kind) {
  static atomic_flag has_failed = ATOMIC_FLAG_INIT;
  bool is_explained = explain_failure(team, kind);
  if (!atomic_flag_test_and_set(&has_failed) && findings_fail_the_run(true))
    findings_summarise();
  return is_explained;
}

__attribute__((constructor)) static void start(void) {
  static const struct monitor checker = {
      .instrument = instrument,
      .program_loaded = variables_add,
      .program_unloading = variables_remove,
      .allocate = objects_allocate,
      .release = objects_release,
      .launch_starts = launch_starts,
      .team_starts = team_starts,
      .barrier_opens = barrier_opens,
      .warp_synchronises = order_warp_synchronises,
      .explain = explain,
  };
  monitor = &checker;
}

// --- The core's side ---

static void device_opened(struct device *device) {
  is_strict = device->settings.check == CHECK_STRICT;
  recursion_limit = setting_or(device->settings.stack_bytes, GPU_STACK_BYTES);
}

static void image_loaded(const struct module *module) {
  loading_device = module->device;
  data_image_loaded(module);
}

static void image_unloading(const struct module *module) { loading_device = module->device; }

static void launch(const struct operation *operation, enum endpoint endpoint,
                   const struct kernel_launch *event) {
  running_remove(&current);
  current = (struct launch_notes){0};
  if (endpoint == ENDPOINT_BEGIN)
    current =
        (struct launch_notes){.position = host_position(&operation->source),
                              .is_generic = event->kernel->environment.mode == FERRY_MODE_GENERIC,
                              .shares_host_memory = operation->device->shares_host_memory,
                              .event = event};
}

static void fail_the_run(int status, void *unused) {
  fflush(NULL);
  _exit(status & 0xff ?: EXIT_FAILURE);
}

static void program_ending(void) {
  data_report_leaks();
  if (order_is_exhausted() && finding_begin((struct finding_key){.kind = FINDING_LIMIT})) {
    finding_headline("", "races went unchecked after the first 2^32 barriers and flushes");
    finding_advice("check a shorter run");
  }
  findings_summarise();
  // A handler that is added now runs after all destructors.
  if (findings_fail_the_run(is_strict))
    on_exit(fail_the_run, NULL);
}

EXPORT const struct observer ferry_checker = {
    .device_opened = device_opened,
    .image_loaded = image_loaded,
    .image_unloading = image_unloading,
    .items = data_items,
    .transfers = copies_told,
    .launch = launch,
    .memory = data_memory,
    .program_ending = program_ending,
};
