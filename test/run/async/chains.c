// A `nowait` region on resident data may be launched before its task starts. Random graphs of such
// regions, and of tasks that cannot be, give the results of running them in order.
// The checker launches nothing ahead.
// UNSUPPORTED: checked
// RUN: %compile && %t
#include "offload.h"
#include "random.h"

#include <string.h>
#include <unistd.h>

enum { ARRAYS = 4, N = 700, ROUNDS = 60, STEPS = 40 };
static unsigned arrays[ARRAYS][N], model[ARRAYS][N];

static void mix(unsigned *to, const unsigned *from, unsigned step) {
#pragma omp target teams distribute parallel for nowait depend(inout : to[0]) depend(in : from[0])
  for (int i = 0; i < N; i++)
    to[i] = 3 * to[i] + from[i] + step;
}

static void mix_on_host(unsigned *to, const unsigned *from, unsigned step, bool in_host_task) {
#pragma omp target update from(to[0 : N], from[0 : N]) nowait depend(inout : to[0], from[0])
  if (in_host_task) {
#pragma omp task depend(inout : to[0]) depend(in : from[0])
    for (int i = 0; i < N; i++)
      to[i] = 3 * to[i] + from[i] + step;
  } else {
    // No teams: libomp can abort while one of its helpers is in a parallel region.
#pragma omp target nowait depend(inout : to[0]) depend(in : from[0]) if (0)
    for (int i = 0; i < N; i++)
      to[i] = 3 * to[i] + from[i] + step;
  }
#pragma omp target update to(to[0 : N]) nowait depend(inout : to[0])
}

// Its map makes it wait for its task.
static void mix_with_copy(unsigned *to, const unsigned *from, unsigned step) {
  static unsigned zero[1];
#pragma omp target teams distribute parallel for nowait depend(inout : to[0]) depend(in : from[0]) \
    map(to : zero)
  for (int i = 0; i < N; i++)
    to[i] = 3 * to[i] + from[i] + step + zero[0];
}

// An address that a host task has named is never launched ahead again, so those come last.
static void play(int round) {
  for (unsigned step = 0; step < STEPS; step++) {
    int to = random_below(ARRAYS), from = random_below(ARRAYS);
    int kind = round % 3 ? random_below(20) : 2;
    if (kind == 0)
      mix_on_host(arrays[to], arrays[from], step, round > ROUNDS - 10);
    else if (kind == 1)
      mix_with_copy(arrays[to], arrays[from], step);
    else
      mix(arrays[to], arrays[from], step);
    for (int i = 0; i < N; i++)
      model[to][i] = 3 * model[to][i] + model[from][i] + step;
  }
#pragma omp taskwait
}

// The reference that an early launch takes is given back.
static void check_last_reference(void) {
  CASE("last reference");
  static int values[N];
  for (int round = 1; round < 20; round++) {
#pragma omp target data map(tofrom : values)
    {
#pragma omp target teams distribute parallel for nowait depend(inout : values) map(tofrom : values)
      for (int i = 0; i < N; i++)
        values[i]++;
#pragma omp taskwait
    }
    EXPECT_EQ(values[N - 1], round);
    EXPECT(!omp_target_is_present(values, 0));
  }
}

static void check_thread_limit(void) {
  static int values[N];
#pragma omp target data map(tofrom : values)
  for (int round = 0; round < 4; round++) {
    CASE("thread limit, round %d", round);
    int on_host = 0, after = 0;
#pragma omp target parallel for thread_limit(2) nowait depend(inout : values)
    for (int i = 0; i < N; i++)
      values[i]++;
#pragma omp target parallel thread_limit(2) if (target : 0) map(on_host)
#pragma omp masked
    on_host = omp_get_num_threads();
#pragma omp taskwait
#pragma omp parallel num_threads(3)
#pragma omp masked
    after = omp_get_num_threads();
    EXPECT(on_host <= 2);
    EXPECT_EQ(after, 3);
  }
  EXPECT_EQ(values[N - 1], 4);
}

static void nap(void) {
#if !defined(__NVPTX__) && !defined(__AMDGPU__)
  usleep(100);
#endif
}

// With all of libomp's helper threads held up, no task can start, and yet the chain runs.
__attribute__((unused)) static void check_runs_ahead(void) {
  CASE("ahead");
  enum { HELPERS = 7 }; // the eighth runs no tasks
  static unsigned values[N];
  static int held, is_released;
#pragma omp target enter data map(to : values)
  mix(values, values, 0);
#pragma omp taskwait
  for (int i = 0; i < HELPERS; i++) {
#pragma omp target nowait if (0) map(held, is_released)
    {
      __atomic_fetch_add(&held, 1, __ATOMIC_RELAXED);
      while (!__atomic_load_n(&is_released, __ATOMIC_RELAXED))
        nap();
    }
  }
  while (__atomic_load_n(&held, __ATOMIC_RELAXED) < HELPERS)
    nap();
  for (int i = 0; i < 3; i++)
    mix(values, values, 1);
  while (values[0] != 21) {
#pragma omp target update from(values[0])
  }
  __atomic_store_n(&is_released, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
#pragma omp target exit data map(delete : values)
}

// Another thread ends the data region at any moment, so the kernel may be the one to copy back.
static void check_racing_exit(void) {
  CASE("racing exit");
  static int values[N];
  for (int round = 1; round < 200; round++) {
#pragma omp target enter data map(to : values)
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
#pragma omp target teams distribute parallel for map(tofrom : values)
      for (int i = 0; i < N; i++)
        values[i]++;
#pragma omp section
      {
#pragma omp target exit data map(from : values)
      }
    }
    EXPECT_EQ(values[N - 1], round);
    EXPECT(!omp_target_is_present(values, 0));
  }
}

int main(void) {
  check_racing_exit();
#ifdef __OPTIMIZE__
  check_runs_ahead();
#endif
  check_last_reference();
  check_thread_limit();
#pragma omp target data map(to : arrays)
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int round = 0; round < ROUNDS; round++) {
    CASE("round %d", round);
    play(round);
#pragma omp target update from(arrays)
    EXPECT(memcmp(arrays, model, sizeof model) == 0);
  }
  return verdict();
}
