// Atomic operations on objects that no instruction can handle, such as complex numbers. Each takes
// the lock that its address hashes to. All are sequentially consistent.
#include "state.h"

enum { LOCKS = 1024, LOCK_GRAIN = 16 }; // more locks make unrelated objects meet less often

static uint32_t locks[LOCKS];

// If there is an `expected` and the object differs from it, nothing is stored.
struct access {
  const void *expected, *desired;
  void *old;
};

static bool are_equal(const char *a, const char *b, size_t size) {
  while (size && a[size - 1] == b[size - 1])
    size--;
  return !size;
}

// `old` may be `expected` or `desired`.
static bool perform(char *object, size_t size, struct access access) {
  bool stores = access.desired && (!access.expected || are_equal(object, access.expected, size));
  for (size_t i = 0; i < size; i++) {
    char old = object[i];
    if (stores)
      object[i] = ((const char *)access.desired)[i];
    if (access.old)
      ((char *)access.old)[i] = old;
  }
  return stores;
}

// A lane that gets the lock gives it back inside the loop, so a wave in lockstep gets through.
__attribute__((noinline)) static bool perform_locked(void *object, size_t size,
                                                     struct access access) {
  forbid_guarding();
  uint32_t *lock = &locks[(uintptr_t)object / LOCK_GRAIN % LOCKS];
  uint64_t lanes = __gpu_lane_mask();
  bool has_stored = false;
  for (bool is_pending = true; __gpu_ballot(lanes, is_pending);) {
    uint32_t free = 0;
    if (is_pending && gpu_compare_exchange(lock, &free, 1, SCOPE_DEVICE)) {
      gpu_fence(SCOPE_DEVICE);
      has_stored = perform(object, size, access);
      gpu_fence(SCOPE_DEVICE);
      gpu_store(lock, 0, SCOPE_DEVICE);
      is_pending = false;
    }
  }
  return has_stored;
}

// C reserves the real names for its built-in functions.
void atomic_load(size_t size, void *object, void *old, int order) __asm__("__atomic_load");
void atomic_store(size_t size, void *object, void *desired, int order) __asm__("__atomic_store");
void atomic_exchange(size_t size, void *object, void *desired, void *old,
                     int order) __asm__("__atomic_exchange");
bool atomic_compare_exchange(size_t size, void *object, void *expected, void *desired, int order,
                             int failure_order) __asm__("__atomic_compare_exchange");

void atomic_load(size_t size, void *object, void *old, int order) {
  perform_locked(object, size, (struct access){.old = old});
}

void atomic_store(size_t size, void *object, void *desired, int order) {
  perform_locked(object, size, (struct access){.desired = desired});
}

void atomic_exchange(size_t size, void *object, void *desired, void *old, int order) {
  perform_locked(object, size, (struct access){.desired = desired, .old = old});
}

bool atomic_compare_exchange(size_t size, void *object, void *expected, void *desired, int order,
                             int failure_order) {
  return perform_locked(object, size, (struct access){expected, desired, .old = expected});
}
