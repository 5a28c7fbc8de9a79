// RUN: %compile && %t
// Critical sections, locks and `ordered` let one thread through at a time.
#include "offload.h"

enum { TEAMS = 3, N = 150 };

// Not a constant, which would cap a generic kernel below it.
static int threads = 70;

#ifdef __AMDGPU__
// Lanes of one wave must not contend for a lock.
#define CONTENDS (omp_get_thread_num() % WARP_SIZE == 0)
#define IS_LOCKSTEP true
#else
#define CONTENDS 1
#define IS_LOCKSTEP false
#endif

// An update that a second thread would spoil, since the first gives way in the middle of it.
static void add_slowly(volatile int *counter) {
  int before = *counter;
  for (int i = 0; i < 20; i++)
    (void)*counter;
  *counter = before + 1;
}

static void check_critical(Mode mode) {
  CASE("critical, %s", mode_name(mode));
  int count = 0;
  IN_PARALLEL(mode, TEAMS, threads, map(count), OMP(critical) add_slowly(&count));
  EXPECT_EQ(count, TEAMS * threads);
}

static void check_critical_in_loop(void) {
  CASE("critical in a combined construct");
  int count = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) map(count)
  for (int i = 0; i < 1000; i++)
    if (i % 3) {
#pragma omp critical(named) hint(omp_sync_hint_contended)
      add_slowly(&count);
    }
  EXPECT_EQ(count, 666);
}

static void contend(omp_lock_t *lock, omp_nest_lock_t *nest, int *counts) {
  if (!CONTENDS)
    return;
  increment(&counts[0]);
  omp_set_lock(lock);
  DEVICE_EXPECT(!omp_test_lock(lock));
  add_slowly(&counts[1]);
  omp_unset_lock(lock);
  omp_set_nest_lock(nest);
  DEVICE_EXPECT(omp_test_nest_lock(nest) == 2);
  omp_unset_nest_lock(nest);
  add_slowly(&counts[2]);
  omp_unset_nest_lock(nest);
}

static void check_locks(Mode mode) {
  CASE("locks, %s", mode_name(mode));
  static omp_lock_t lock;
  static omp_nest_lock_t nest;
  int counts[3] = {0};
#pragma omp target data map(alloc : lock, nest)
  {
#pragma omp target
    {
      omp_init_lock(&lock);
      omp_init_nest_lock(&nest);
    }
    IN_PARALLEL(mode, TEAMS, threads, , contend(&lock, &nest, counts));
  }
  EXPECT(counts[0] > TEAMS);
  EXPECT_EQ(counts[1], counts[0]);
  EXPECT_EQ(counts[2], counts[0]);
}

#define CHECK_ORDERED(mode, ...)                                                                   \
  do {                                                                                             \
    CASE("ordered, %s, %s", mode_name(mode), #__VA_ARGS__);                                        \
    int log[N], length = 0;                                                                        \
    IN_PARALLEL(mode, 1, threads, map(length), OMP(for ordered schedule(__VA_ARGS__))              \
                for (int i = 0; i < 2 * N; i++) if (i % 2) { OMP(ordered) log[length++] = i; });   \
    EXPECT_EQ(length, N);                                                                          \
    for (int i = 0; i < N; i++)                                                                    \
      EXPECT_EQ(log[i], 2 * i + 1);                                                                \
  } while (0)

static void check_doacross(void) {
  CASE("doacross");
  enum { SIDE = 14 };
  int paths[SIDE][SIDE] = {{1}};
#pragma omp target parallel for ordered(2) num_threads(5)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      paths[i][j] += (i ? paths[i - 1][j] : 0) + (j ? paths[i][j - 1] : 0);
#pragma omp ordered depend(source)
    }
  EXPECT_EQ(paths[SIDE - 1][SIDE - 1], 10400600); // 26 choose 13
}

int main(void) {
  bool is_lockstep = false;
#pragma omp target map(is_lockstep)
  is_lockstep = IS_LOCKSTEP;
  check_critical_in_loop();
  for (Mode mode = 0; mode < MODES; mode++) {
    check_critical(mode);
    check_locks(mode);
    CHECK_ORDERED(mode, dynamic, 3);
    if (!is_lockstep) {
      CHECK_ORDERED(mode, static);
      CHECK_ORDERED(mode, static, 1);
    }
  }
  if (!is_lockstep)
    check_doacross();
  return verdict();
}
