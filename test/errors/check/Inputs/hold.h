// Keeps one region running while another host thread does something.
#ifndef FERRY_TEST_HOLD_H
#define FERRY_TEST_HOLD_H

#include <omp.h>

#pragma omp begin declare target
int has_started, may_end;

// It reads `may_end` before the host changes that, or the checker would call its copy old.
static inline void hold_region(void) {
  while (!__atomic_load_n(&may_end, __ATOMIC_SEQ_CST)) {
    __atomic_store_n(&has_started, 1, __ATOMIC_SEQ_CST);
    omp_get_wtime();
  }
}
#pragma omp end declare target

static inline void await_held_region(void) {
  while (!__atomic_load_n(&has_started, __ATOMIC_RELAXED)) {
#pragma omp target update from(has_started)
  }
}

static inline void let_region_end(void) {
  may_end = 1;
#pragma omp target update to(may_end)
}

#endif
