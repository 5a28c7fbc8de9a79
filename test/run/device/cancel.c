// RUN: %compile && env OMP_CANCELLATION=true %t active
// RUN: %t
// Cancellation takes effect if it does on the host, and leaves no thread waiting for one that left.
#include "offload.h"

enum { TEAMS = 2, N = 500 };

#pragma omp begin declare target
bool is_active;
#pragma omp end declare target

static int read_atomically(const int *counter) {
  return __atomic_load_n(counter, __ATOMIC_ACQUIRE);
}

// The loop is too long to finish, so only a cancellation point ends another thread's share.
static void endless_loop(Mode mode, int threads) {
  int after = 0, next_loop = 0;
  IN_PARALLEL(mode, TEAMS, threads, map(after, next_loop), {
    OMP(for schedule(static, 1))
    for (long i = 0; i < (is_active ? 1l << 60 : N); i++) {
      OMP(cancel for if (i == threads - 1))
      OMP(flush)
      OMP(cancellation point for)
    }
    increment(&after);
    OMP(for schedule(dynamic))
    for (int i = 0; i < N; i++) {
      OMP(cancel for if (i < 0))
      OMP(cancellation point for)
      increment(&next_loop);
    }
  });
  EXPECT_EQ(after, TEAMS * threads);
  EXPECT_EQ(next_loop, TEAMS * N);
}

static void sections_and_reductions(Mode mode, int threads) {
  int skipped = 0, cancelled = 0, sum = 0;
  IN_PARALLEL(mode, 1, threads, map(skipped, cancelled, sum), {
    OMP(sections) {
      OMP(section) {
        OMP(cancel sections)
        increment(&skipped);
      }
    }
    OMP(for reduction(+ : cancelled))
    for (int i = 0; i < N; i++) {
      OMP(cancel for if (i == N / 2))
      cancelled++;
    }
    OMP(for reduction(+ : sum))
    for (int i = 0; i < N; i++)
      sum += i;
  });
  EXPECT_EQ(skipped, !is_active);
  EXPECT(is_active || cancelled == N);
  EXPECT_EQ(sum, N * (N - 1) / 2.0);
}

// Clang emits invalid code for a reduction that stands in a region with `cancel parallel`.
static void count_by_reduction(int *sum) {
#pragma omp for reduction(+ : sum[0 : 1])
  for (int i = 0; i < N; i++)
    sum[0]++;
}

// Every construct with a barrier in it, and one of them missing a thread.
static void region(Mode mode, int threads, int canceller) {
  int before = 0, work = 0, sum = 0, finished = 0;
  IN_PARALLEL(mode, 1, threads, map(before, work, sum, finished), {
    increment(&before);
    OMP(barrier)
    DEVICE_EXPECT(read_atomically(&before) == threads);
    OMP(cancel parallel if (omp_get_thread_num() == canceller))
    OMP(barrier)
    count_by_reduction(&sum);
    OMP(for schedule(dynamic) ordered)
    for (int i = 0; i < N; i++) {
      OMP(ordered)
      work++;
    }
    int copied = 0;
    OMP(single copyprivate(copied))
    copied = ++work;
    DEVICE_EXPECT(copied == (is_active ? 0 : N + 1));
    OMP(cancellation point parallel)
    increment(&finished);
  });
  EXPECT_EQ(sum, is_active ? 0 : N);
  EXPECT_EQ(work, is_active ? 0 : N + 1);
  EXPECT_EQ(finished, is_active ? 0 : threads);
}

static void cancel_then_work(int threads, int *counts) {
#pragma omp parallel num_threads(threads)
  {
#pragma omp cancel parallel
    increment(&counts[0]);
  }
#pragma omp parallel for num_threads(threads)
  for (int i = 0; i < N; i++) {
#pragma omp cancel for
    increment(&counts[1]);
  }
#pragma omp parallel num_threads(threads)
  {
#pragma omp for
    for (int i = 0; i < N; i++) {
#pragma omp cancellation point for
      increment(&counts[2]);
    }
#pragma omp cancellation point parallel
    increment(&counts[3]);
  }
}

static void later_regions(Mode mode, int threads) {
  int counts[4] = {0};
  // NOLINTNEXTLINE(bugprone-branch-clone): it does not look into the constructs
  if (mode == SPMD) {
#pragma omp target teams num_teams(1) thread_limit(LARGEST_TEAM_SIZE + WARP_SIZE)
    cancel_then_work(threads, counts);
  } else {
#pragma omp target teams num_teams(1) thread_limit(LARGEST_TEAM_SIZE + WARP_SIZE)
    {
      stay_generic();
      cancel_then_work(threads, counts);
    }
  }
  EXPECT_EQ(counts[0], is_active ? 0 : threads);
  EXPECT_EQ(counts[1], is_active ? 0 : N);
  EXPECT_EQ(counts[2], N);
  EXPECT_EQ(counts[3], threads);
}

static void league(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(3)
  for (int i = 0; i < N; i++) {
#pragma omp cancel for if (i == 5)
    sum++;
  }
  EXPECT(is_active ? sum < N : sum == N);
}

static void taskgroups(Mode mode, int threads) {
  int tasks = 0, iterations = 0;
  IN_PARALLEL(mode, 1, threads, map(tasks, iterations), {
    OMP(taskgroup) {
      OMP(taskgroup)
      for (int i = 0; i < 10; i++) {
        OMP(task) {
          OMP(task) { OMP(cancel taskgroup if (i == 4)) }
          OMP(cancellation point taskgroup)
          increment(&tasks);
}
}
OMP(taskloop grainsize(1))
for (int i = 0; i < 10; i++) {
  increment(&iterations);
  OMP(cancel taskgroup if (i == 6))
}
OMP(task)
increment(&tasks);
}
});
EXPECT_EQ(tasks, threads *(is_active ? 4 + 1 : 10 + 1));
EXPECT_EQ(iterations, threads *(is_active ? 7 : 10));
}

int main(int argc, char **argv) {
  (void)argv;
  is_active = argc > 1;
  EXPECT_EQ(omp_get_cancellation(), is_active);
#pragma omp target update to(is_active)
#pragma omp target
  DEVICE_EXPECT(omp_get_cancellation() == is_active);

  for (Mode mode = SPMD; mode < MODES; mode++) {
    for (int i = 0; i < COUNT(TEAM_SIZES); i++) {
      int threads = TEAM_SIZES[i];
      CASE("%s, %d threads", mode_name(mode), threads);
      endless_loop(mode, threads);
      sections_and_reductions(mode, threads);
      region(mode, threads, 0);
      region(mode, threads, threads - 1);
      later_regions(mode, threads);
    }
    taskgroups(mode, 3);
  }
  league();
  return verdict();
}
