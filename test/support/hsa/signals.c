#include "double.h"

// A thread that spins on a signal would take a core from the simulator, so it is put to sleep.
enum { LOOKS_BEFORE_SLEEP = 2, SLEEP_NS = 500 * 1000 };

// ROCr spins for 200 us, and then sleeps for the whole milliseconds that are left.
enum { SHORTEST_BLOCKED_NS = 1200 * 1000 };

struct signal *new_signal(hsa_signal_value_t value) {
  struct signal *signal = NEW(struct signal);
  *signal = (struct signal){{new_handle(SIGNAL, signal)}, .value = value};
  return signal;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count,
                               const hsa_agent_t *consumers, hsa_signal_t *signal) {
  ENTER;
  RULE(!count, "the double has no list of consumers");
  *signal = new_signal(value)->handle;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t handle) {
  ENTER;
  struct signal *signal = OBJECT(handle, SIGNAL);
  RULE(!signal->rung, "a doorbell belongs to its queue");
  RULE(!any_work(completes, signal) && !any_work(waits_for, signal), "the signal is in use");
  retire_handle(handle.handle);
  return HSA_STATUS_SUCCESS;
}

static hsa_signal_value_t observe(const struct signal *signal) {
  RULE(!signal->rung, "a doorbell cannot be read");
  RULE(!signal->is_unreleased,
       "the host waits for a kernel whose release fence is not the system's");
  return signal->value;
}

// One look is not yet a wait, so it leaves a copy undone.
hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle) {
  ENTER;
  struct signal *signal = OBJECT(handle, SIGNAL);
  if (signal->looks++)
    want(signal);
  if (signal->value > 0 && signal->looks > LOOKS_BEFORE_SLEEP)
    wait_for_change(SLEEP_NS);
  return observe(signal);
}

// The specification lets it return early, so it does.
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t bound, uint64_t ticks,
                                             hsa_wait_state_t state) {
  ENTER;
  const struct signal *signal = OBJECT(handle, SIGNAL);
  RULE(condition == HSA_SIGNAL_CONDITION_LT, "the double knows one condition");
  RULE(state == HSA_WAIT_STATE_BLOCKED || state == HSA_WAIT_STATE_ACTIVE, "no such way to wait");
  RULE(state != HSA_WAIT_STATE_BLOCKED || ticks > SHORTEST_BLOCKED_NS,
       "a blocked wait is too short to sleep");
  want(signal);
  if (signal->value >= bound)
    wait_for_change(MIN(ticks, SLEEP_NS));
  return observe(signal);
}

static void store(struct signal *signal, hsa_signal_value_t value) {
  RULE(!any_work(completes, signal), "a signal is overwritten before its work has completed");
  RULE(!value || !any_work(waits_for, signal), "a signal is raised while work still depends on it");
  signal->value = value;
  signal->is_unreleased = false;
  signal->looks = 0;
}

void hsa_signal_silent_store_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
  ENTER;
  struct signal *signal = OBJECT(handle, SIGNAL);
  RULE(!signal->rung, "a silent store rings no doorbell");
  store(signal, value);
}

void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value) {
  ENTER;
  struct signal *signal = OBJECT(handle, SIGNAL);
  if (signal->rung)
    ring_doorbell(signal->rung, value);
  else
    store(signal, value);
  advance();
}
