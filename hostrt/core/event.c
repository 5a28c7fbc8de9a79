#include "event.h"

#include <assert.h>

struct observers observers;
_Thread_local bool thread_serves_kernels;

void observe(const struct observer *observer) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  assert(observers.count < MOST_OBSERVERS);
  observers.at[observers.count] = observer;
  if (!observer->allows_ahead)
    observers.forbid_ahead = true;
  if (observer->items)
    observers.want_items = true;
  observers.count++;
  pthread_mutex_unlock(&lock);
}

static void (*late_starter)(void);

void observe_on_first_use(void (*start)(void)) { late_starter = start; }

void tell_device_opened(struct device *device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (late_starter)
    pthread_once(&once, late_starter);
  NOTIFY(device_opened, device);
}

void *notes_on(const struct operation *operation, const struct observer *observer) {
  size_t index = 0;
  while (observers.at[index] != observer)
    index++;
  return (void *)operation->notes[index];
}

void operation_begin(struct operation *operation, enum operation_kind kind, struct device *device) {
  static _Atomic uint64_t operations;
  *operation = (struct operation){kind, device, activity, .id = ++operations,
                                  .serves_kernel = thread_serves_kernels};
  NOTIFY(operation, operation, ENDPOINT_BEGIN);
}

void routine_end(const struct operation *operation, const struct memory_action *action) {
  if (action)
    NOTIFY(memory, operation, action);
  NOTIFY(operation, operation, ENDPOINT_END);
}
