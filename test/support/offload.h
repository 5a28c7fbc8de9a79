// What the run tests share beyond check.h: assertions for device code, and the kernel modes.
#ifndef FERRY_TEST_OFFLOAD_H
#define FERRY_TEST_OFFLOAD_H

#include "check.h"

#include <omp.h>
#include <stdbool.h>
#include <stdint.h>

// A directive inside a macro. Macros in its arguments are expanded first.
#define OMP(...) PRAGMA(omp __VA_ARGS__)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

typedef enum { SPMD, GENERIC, MODES } Mode;

static inline const char *mode_name(Mode mode) { return mode == SPMD ? "SPMD" : "generic"; }

// In generic mode the main thread takes a warp of its own.
static inline int largest_team(Mode mode) { return mode == SPMD ? 1024 : 1024 - WARP_SIZE; }

// Changes nothing, but OpenMPOpt cannot turn a kernel whose sequential part calls it into SPMD.
static inline void stay_generic(void) { omp_set_num_threads(omp_get_max_threads()); }

// Runs a statement in a parallel region of `threads` threads in each of `league` teams, in a kernel
// of the given mode. `clauses` go on the `target teams` construct.
#define IN_PARALLEL(mode, league, threads, clauses, ...)                                           \
  do {                                                                                             \
    if ((mode) == SPMD) {                                                                          \
      OMP(target teams num_teams(league) thread_limit(threads) clauses)                            \
      OMP(parallel num_threads(threads)) { __VA_ARGS__; }                                          \
    } else {                                                                                       \
      OMP(target teams num_teams(league) thread_limit(threads) clauses) {                          \
        stay_generic();                                                                            \
        OMP(parallel num_threads(threads)) { __VA_ARGS__; }                                        \
      }                                                                                            \
    }                                                                                              \
  } while (0)

// Team sizes on both sides of each warp boundary that a small team can meet.
enum { LARGEST_TEAM_SIZE = 200 };
static const int TEAM_SIZES[] = {
    1, 2, 5, WARP_SIZE - 1, WARP_SIZE, WARP_SIZE + 1, 2 * WARP_SIZE, LARGEST_TEAM_SIZE};

// Test data with all 64 bits in use, so that a lost, repeated or misplaced value changes a sum.
static inline uint64_t scramble(uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15u;
  return x ^ x >> 29;
}

static inline void increment(int *counter) {
#pragma omp atomic
  ++*counter;
}

// Device code cannot print, so it leaves the line of a failed check here for verdict().
#pragma omp begin declare target
static int failed_line;
#pragma omp end declare target

static inline void device_expect(bool holds, int line) {
  if (!holds || omp_is_initial_device()) {
#pragma omp atomic write
    failed_line = line;
  }
}

#define DEVICE_EXPECT(condition) device_expect(condition, __LINE__)

// Every test ends with `return verdict();`, which passes only if regions run on a device and no
// DEVICE_EXPECT has failed.
static inline int verdict(void) {
  int line_on_host = failed_line, line_on_device = -1, on_host = 1;
#pragma omp target map(from : line_on_device, on_host)
  {
    line_on_device = failed_line;
    on_host = omp_is_initial_device();
  }
  CASE("verdict");
  EXPECT(!on_host);
  EXPECT_EQ(line_on_host, 0);
  EXPECT_EQ(line_on_device, 0);
  return 0;
}

#endif
