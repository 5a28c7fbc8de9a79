#include "event.h"

#include <assert.h>

struct observers observers;

void observe(const struct observer *observer) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  assert(observers.count < MOST_OBSERVERS);
  observers.at[observers.count] = observer;
  if (!observer->allows_ahead)
    observers.forbid_ahead = true;
  observers.count++;
  pthread_mutex_unlock(&lock);
}

void operation_begin(struct operation *operation, enum operation_kind kind, struct device *device,
                     bool is_ahead) {
  static _Atomic uint64_t operations;
  *operation = (struct operation){kind, device, activity, ++operations, .is_ahead = is_ahead};
  NOTIFY(operation, operation, ENDPOINT_BEGIN);
}

void routine_end(const struct operation *operation, const struct memory_action *action) {
  if (action)
    NOTIFY(memory, operation, action);
  NOTIFY(operation, operation, ENDPOINT_END);
}
