// What would hang a wave in lockstep is an error by name, on the simulator as on the GPU.
// REQUIRES: amdgcn
// RUN: %compile && not %t lock 2>&1 | %check --check-prefixes=CHECK,LOCK
// RUN: not %t ordered 2>&1 | %check --check-prefixes=CHECK,ORDERED
// RUN: not %t event 2>&1 | %check --check-prefixes=CHECK,EVENT
// RUN: not %t unfulfilled 2>&1 | %check --check-prefixes=CHECK,EVENT
#include "errors.h"

int main(int argc, char **argv) {
  static omp_lock_t lock;
  int count = 0;
  checkpoint_on_device();
  // CHECK: checkpoint
  // LOCK-NEXT: ferry: error: {{.*}} a lock that another lane of its wave holds
  // ORDERED-NEXT: ferry: error: {{.*}} wait for each other in an `ordered` loop
  // EVENT-NEXT: ferry: error: {{.*}} event is left to another lane of its wave
  if (IS_CASE("event") || IS_CASE("unfulfilled")) {
    uintptr_t handed = 0;
    bool is_fulfilled = IS_CASE("event");
#pragma omp target parallel num_threads(2) map(handed)
    if (omp_get_thread_num() == 0) {
      omp_event_handle_t event = 0;
#pragma omp task detach(event)
      ;
      __atomic_store_n(&handed, event, __ATOMIC_RELEASE);
#pragma omp taskwait
    } else if (is_fulfilled) {
      while (!__atomic_load_n(&handed, __ATOMIC_ACQUIRE))
        ;
      omp_fulfill_event(handed);
    }
  } else if (IS_CASE("lock")) {
#pragma omp target parallel num_threads(2) map(count)
    {
      omp_set_lock(&lock);
      count++;
      omp_unset_lock(&lock);
    }
  } else {
#pragma omp target parallel for ordered schedule(static) map(count)
    for (int i = 0; i < 10; i++) {
#pragma omp ordered
      count++;
    }
  }
}
