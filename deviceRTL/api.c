// The OpenMP API's queries, as device code sees them.
#include "icv.h"

INLINE bool is_level(int level) { return level >= 0 && level <= nesting().level; }

INLINE struct rank rank_at_level(int level) {
  return rank_in_region(level != 0 && level == nesting().active_level);
}

ENTRY int omp_get_thread_num(void) { return (int)thread_rank(GTID_UNKNOWN).id; }
ENTRY int omp_get_num_threads(void) { return (int)thread_rank(GTID_UNKNOWN).size; }
ENTRY int omp_get_max_threads(void) { return (int)default_num_threads(); }
ENTRY int omp_get_thread_limit(void) { return (int)thread_limit(); }
ENTRY int omp_get_level(void) { return nesting().level; }
ENTRY int omp_get_active_level(void) { return nesting().active_level != 0; }
ENTRY int omp_in_parallel(void) { return omp_get_active_level(); }

ENTRY int omp_get_ancestor_thread_num(int level) {
  return is_level(level) ? (int)rank_at_level(level).id : -1;
}

ENTRY int omp_get_team_size(int level) {
  return is_level(level) ? (int)rank_at_level(level).size : -1;
}

ENTRY void omp_get_schedule(uint32_t *kind, int *chunk) {
  *kind = icvs().schedule | (icvs().monotonic ? SCHEDULE_MONOTONIC : 0);
  *chunk = (int)icvs().chunk;
}

ENTRY int omp_get_max_active_levels(void) { return icvs().max_active_levels; }
ENTRY int omp_get_supported_active_levels(void) { return 1; }

// OpenMP lets an implementation without these two abilities ignore their setters.
ENTRY void omp_set_dynamic(int dynamic) {}
ENTRY int omp_get_dynamic(void) { return 0; }
ENTRY void omp_set_nested(int nested) {}
ENTRY int omp_get_nested(void) { return 0; }

ENTRY int omp_get_team_num(void) { return (int)gpu_team(); }
ENTRY int omp_get_num_teams(void) { return (int)gpu_teams(); }
ENTRY int omp_get_max_teams(void) { return __ferry_device.max_teams; }
ENTRY int omp_get_teams_thread_limit(void) { return (int)thread_limit(); }

ENTRY int omp_is_initial_device(void) { return 0; }
ENTRY int omp_get_device_num(void) { return __ferry_device.device_num; }
ENTRY int omp_get_default_device(void) { return __ferry_device.device_num; }
ENTRY int omp_get_num_devices(void) { return __ferry_device.num_devices; }
ENTRY int omp_get_initial_device(void) { return __ferry_device.num_devices; }
ENTRY int omp_get_num_procs(void) { return __ferry_device.num_procs; }

// Only the host knows the devices' identifiers, so these give their values for an unknown device.
enum { INVALID_DEVICE = -2 };
ENTRY const char *omp_get_uid_from_device(int number) { return NULL; }
ENTRY int omp_get_device_from_uid(const char *uid) { return INVALID_DEVICE; }

ENTRY double omp_get_wtick(void) { return __ferry_device.clock_period; }
ENTRY double omp_get_wtime(void) { return (double)__builtin_readsteadycounter() * omp_get_wtick(); }

ENTRY int omp_get_cancellation(void) { return __ferry_device.cancellation; }
ENTRY int omp_in_final(void) { return icvs().in_final; }
ENTRY int omp_in_explicit_task(void) { return icvs().in_task; }
ENTRY int omp_get_max_task_priority(void) { return 0; }

// A GPU's threads are bound to no place.
ENTRY int omp_get_proc_bind(void) { return 0; }
ENTRY int omp_get_num_places(void) { return 0; }
ENTRY int omp_get_place_num(void) { return -1; }
ENTRY int omp_get_place_num_procs(int place) { return 0; }
ENTRY void omp_get_place_proc_ids(int place, int *ids) {}
ENTRY int omp_get_partition_num_places(void) { return 0; }
ENTRY void omp_get_partition_place_nums(int *places) {}
