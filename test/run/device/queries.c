// RUN: %compile && %t
// The omp_* routines answer on the device as the specification says. nested.c has those that
// describe nesting.
#include "offload.h"

enum { TEAMS = 3, THREADS = 40 };

static void expect_sequential_part(int limit) {
  DEVICE_EXPECT(omp_get_thread_num() == 0 && omp_get_num_threads() == 1);
  DEVICE_EXPECT(omp_get_level() == 0 && omp_get_active_level() == 0 && !omp_in_parallel());
  DEVICE_EXPECT(omp_get_ancestor_thread_num(0) == 0 && omp_get_team_size(0) == 1);
  DEVICE_EXPECT(omp_get_thread_limit() == limit);
  DEVICE_EXPECT(omp_get_max_threads() == limit);
}

static void check_position(void) {
  int arrivals[TEAMS][THREADS] = {0}, limit = THREADS;
  for (Mode mode = 0; mode < MODES; mode++)
    IN_PARALLEL(mode, TEAMS, limit, , {
      DEVICE_EXPECT(omp_get_num_teams() == TEAMS && omp_get_num_threads() == THREADS);
      DEVICE_EXPECT(omp_get_thread_limit() == THREADS && omp_in_parallel());
      increment(&arrivals[omp_get_team_num()][omp_get_thread_num()]);
    });
  for (int team = 0; team < TEAMS; team++)
    for (int thread = 0; thread < THREADS; thread++)
      EXPECT_EQ(arrivals[team][thread], MODES);

#pragma omp target teams num_teams(TEAMS) thread_limit(limit)
  {
    expect_sequential_part(limit);
#pragma omp parallel
    DEVICE_EXPECT(omp_get_num_threads() == limit);
    expect_sequential_part(limit);
  }

#pragma omp target
  DEVICE_EXPECT(omp_get_num_teams() == 1 && omp_get_team_num() == 0);
}

static void check_devices(void) {
  int devices = omp_get_num_devices(), host = omp_get_initial_device();
  EXPECT(devices >= 1);
  EXPECT_EQ(host, devices);
  EXPECT_EQ(omp_get_device_num(), host);
  for (int device = 0; device < devices; device++) {
#pragma omp target device(device)
    {
      DEVICE_EXPECT(omp_get_device_num() == device);
      DEVICE_EXPECT(omp_get_num_devices() == devices && omp_get_initial_device() == host);
      DEVICE_EXPECT(omp_get_num_procs() >= 1);
    }
  }
}

static void check_settings(void) {
  int sizes[2] = {0};
#pragma omp target
  {
    omp_set_num_threads(5);
    DEVICE_EXPECT(omp_get_max_threads() == 5);
#pragma omp parallel num_threads(9)
    {
      // A thread's setting belongs to its own task, and ends with it.
      omp_set_num_threads(2);
      DEVICE_EXPECT(omp_get_max_threads() == 2);
      increment(&sizes[0]);
    }
#pragma omp parallel
    increment(&sizes[1]);

    omp_sched_t kind;
    int chunk;
    omp_set_schedule(omp_sched_guided, 11);
    omp_get_schedule(&kind, &chunk);
    DEVICE_EXPECT(kind == omp_sched_guided && chunk == 11);

    omp_set_dynamic(0);
    DEVICE_EXPECT(!omp_get_dynamic());
    omp_set_max_active_levels(4);
    DEVICE_EXPECT(omp_get_max_active_levels() == 1 && omp_get_supported_active_levels() == 1);
  }
  EXPECT_EQ(sizes[0], 9);
  EXPECT_EQ(sizes[1], 5);
}

static void check_fixed_answers(void) {
#pragma omp target
  {
    DEVICE_EXPECT(!omp_get_cancellation() && !omp_in_final() && omp_get_max_task_priority() == 0);
    DEVICE_EXPECT(omp_get_proc_bind() == omp_proc_bind_false);
    DEVICE_EXPECT(omp_get_num_places() == 0 && omp_get_place_num() == -1);
    DEVICE_EXPECT(omp_get_partition_num_places() == 0);
    double before = omp_get_wtime();
    DEVICE_EXPECT(omp_get_wtime() >= before && omp_get_wtick() > 0);
  }
}

int main(void) {
  check_position();
  check_devices();
  check_settings();
  check_fixed_answers();
  return verdict();
}
