// Shuffles, votes, reductions and scans agree with serial loops: in whole and partial warps, in
// both modes, outside a region, and on the host.
// RUN: %compile && %t
#include "offload.h"

#include <ferry/warp.h>
#include <limits.h>
#include <math.h>

// Small enough for every sum to be exact, and of both signs.
static int datum(int thread) { return (int)(scramble(thread) % 2001) - 1000; }

static long serial(int first, int end, enum ferry_reduction how, long none) {
  long result = first < end ? datum(first) : none;
  for (int i = first + 1; i < end; i++) {
    long next = datum(i);
    result = how == FERRY_REDUCE_SUM                        ? result + next
             : (how == FERRY_REDUCE_MIN) == (next < result) ? next
                                                            : result;
  }
  return result;
}

struct place {
  int thread, threads, first, end; // the last two bound its warp
};

static struct place place(void) {
  int thread = omp_get_thread_num(), threads = omp_get_num_threads(), first = thread - ferry_lane();
  int end = first + ferry_warp_size();
  return (struct place){thread, threads, first, end < threads ? end : threads};
}

static bool check_shuffles(void) {
  struct place at = place();
  bool is_right = ferry_lane() == at.thread % ferry_warp_size();
  uint64_t own = scramble(at.thread), votes = 0;
  for (int step = -1; step <= 64; step += step < 3 ? 1 : step) {
#define FROM(thread_) scramble((thread_) >= at.first && (thread_) < at.end ? (thread_) : at.thread)
    is_right &= ferry_shuffle(own, step) == FROM(at.first + step);
    is_right &= ferry_shuffle_up((unsigned)own, step) == (unsigned)FROM(at.thread - step);
    is_right &= ferry_shuffle_down((double)own, step) == (double)FROM(at.thread + step);
    is_right &=
        ferry_shuffle_xor((float)own, step) == (float)FROM(at.first + (ferry_lane() ^ step));
  }
  for (int i = at.first; i < at.end; i++)
    votes |= (uint64_t)(datum(i) > 0) << (i - at.first);
  return is_right & (ferry_ballot(datum(at.thread) > 0 ? 256 : 0) == votes);
}

static bool check_folds(enum ferry_reduction how) {
  struct place at = place();
  int own = datum(at.thread);
  long none = how == FERRY_REDUCE_SUM ? 0 : how == FERRY_REDUCE_MIN ? INT_MAX : INT_MIN;
  bool is_right = ferry_warp_reduce((float)own, how) == (float)serial(at.first, at.end, how, 0);
  is_right &= ferry_warp_scan((long)own, how) == serial(at.first, at.thread + 1, how, 0);
  is_right &= ferry_warp_exclusive_scan(own, how) == serial(at.first, at.thread, how, none);
  is_right &= ferry_team_reduce((long long)own, how) == serial(0, at.threads, how, 0);
  is_right &= ferry_team_scan((double)own, how) == (double)serial(0, at.thread + 1, how, 0);
  return is_right & (ferry_team_exclusive_scan(own, how) == serial(0, at.thread, how, none));
}

static bool check_edges(void) {
  struct place at = place();
  bool is_last = at.thread == at.threads - 1;
  bool is_right = isnan(ferry_team_reduce(is_last ? NAN : 1.0f, FERRY_REDUCE_MIN));
  is_right &= signbit(ferry_team_reduce(is_last ? -0.0 : 0.0, FERRY_REDUCE_MIN)) != 0;
  is_right &= ferry_team_reduce(is_last ? UINT_MAX : 1, FERRY_REDUCE_MAX) == UINT_MAX;
  is_right &= ferry_team_reduce(UINT64_MAX, FERRY_REDUCE_SUM) == -(uint64_t)at.threads;
  is_right &= (ferry_team_exclusive_scan(1.0, FERRY_REDUCE_MIN) == INFINITY) == !at.thread;
  // Of NaNs with different payloads, all get the same.
  double nan = __builtin_bit_cast(double, 0x7ff8000000000000 + at.thread);
  uint64_t bits = __builtin_bit_cast(uint64_t, ferry_warp_reduce(nan, FERRY_REDUCE_SUM));
  is_right &= ferry_shuffle(bits, 0) == bits;
  // A sum that rounds is the same for all.
  double sum = ferry_team_reduce(1.0 / (at.thread + 3), FERRY_REDUCE_SUM);
  return is_right & (ferry_team_reduce(sum, FERRY_REDUCE_MAX) == sum);
}

static bool check_all(void) {
  bool is_right = check_shuffles();
  for (enum ferry_reduction how = 0; how <= FERRY_REDUCE_MAX; how++)
    is_right &= check_folds(how);
  return is_right & check_edges();
}

int main(void) {
  for (Mode mode = 0; mode < MODES; mode++) {
    for (int i = 0; i <= COUNT(TEAM_SIZES); i++) {
      int threads = i < COUNT(TEAM_SIZES) ? TEAM_SIZES[i] : 5 * WARP_SIZE + 1;
      CASE("%s, %d threads", mode_name(mode), threads);
      IN_PARALLEL(mode, 2, threads, , DEVICE_EXPECT(check_all()));
      verdict();
    }
  }
#pragma omp target teams num_teams(2) thread_limit(3 * WARP_SIZE)
  {
    DEVICE_EXPECT(check_all() && ferry_warp_size() == WARP_SIZE);
#pragma omp parallel num_threads(WARP_SIZE + 3)
    {
      DEVICE_EXPECT(check_all());
#pragma omp parallel
      DEVICE_EXPECT(ferry_team_reduce(7, FERRY_REDUCE_SUM) == 7 && ferry_ballot(1) == 1);
    }
  }
#pragma omp parallel num_threads(3)
  EXPECT(check_all());
  return verdict();
}
