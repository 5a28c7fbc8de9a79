// Looks at a list item's device copy without changing its reference count or the host's copy.
#pragma once

#include "offload.h"

// A pointer to storage that is not mapped reaches the device as null (OpenMP 5.0) or unchanged
// (5.1); one to mapped storage reaches it translated.
static inline bool is_mapped(const void *host) {
  const char *pointer = host;
  uintptr_t on_device = 0;
#pragma omp target map(from : on_device)
  on_device = (uintptr_t)pointer;
  return on_device && on_device != (uintptr_t)host;
}

static inline int device_value(const int *host) {
  EXPECT(is_mapped(host));
  int value = 0;
#pragma omp target map(from : value)
  value = *host;
  return value;
}

static inline void set_device_value(int *host, int value) {
  EXPECT(is_mapped(host));
#pragma omp target
  *host = value;
}
