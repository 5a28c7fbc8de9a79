// The warp and team primitives, on floats. primitives.cu does the same with CUB.
#include "primitives.h"

#include <ferry/warp.h>

#define WARP ferry_warp_size()
#define shuffle(x) ferry_shuffle_xor(x, 1)
#define warp_reduce(x) ferry_warp_reduce(x, FERRY_REDUCE_SUM)
#define warp_scan(x) ferry_warp_scan(x, FERRY_REDUCE_SUM)
#define team_reduce(x) ferry_team_reduce(x, FERRY_REDUCE_SUM)
#define team_scan(x) ferry_team_scan(x, FERRY_REDUCE_SUM)

#define DEFINE(name, count)                                                                        \
  static void run_##name(int teams, long steps) {                                                  \
    int is_wrong = 0;                                                                              \
    _Pragma("omp target teams num_teams(teams) thread_limit(THREADS) map(is_wrong)")               \
        _Pragma("omp parallel") {                                                                  \
      int thread = omp_get_thread_num();                                                           \
      TAKE_STEPS(name, count, steps, is_wrong);                                                    \
    }                                                                                              \
    check(!is_wrong, #name);                                                                       \
  }
PRIMITIVES(DEFINE)

int main(int argc, char **argv) {
  int teams = (int)scaled(TEAMS, argc, argv);
  long steps = scaled(STEPS, argc, argv);
#define RUN(name, count) TIME("Ferry: " #name, steps, run_##name(teams, steps));
  PRIMITIVES(RUN)
  return 0;
}
