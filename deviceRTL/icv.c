// The routines that change internal control variables.
#include "icv.h"

ENTRY void omp_set_num_threads(int num_threads) {
  if (num_threads > 0)
    icvs_to_change()->num_threads = min(num_threads, GPU_MAX_THREADS);
}

ENTRY void omp_set_schedule(uint32_t kind, int chunk) {
  __gpu_local struct icvs *own = icvs_to_change();
  own->monotonic = (kind & SCHEDULE_MONOTONIC) != 0;
  own->schedule = kind & ~SCHEDULE_MONOTONIC;
  own->chunk = chunk > 0 ? chunk : own->schedule != SCHEDULE_STATIC;
}

ENTRY void omp_set_max_active_levels(int levels) {
  if (levels >= 0)
    icvs_to_change()->max_active_levels = levels > 0;
}
