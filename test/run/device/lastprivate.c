// RUN: %compile && %t
// Only the thread that ran the last iteration copies a lastprivate variable out.
#include "offload.h"

#define CHECK_LAST(...)                                                                            \
  do {                                                                                             \
    CASE("%s, %d trips, %d threads", #__VA_ARGS__, trips, threads);                                \
    long last = -1;                                                                                \
    OMP(__VA_ARGS__ lastprivate(last) map(last))                                                   \
    for (int i = 0; i < trips; i++)                                                                \
      last = 3L * i + 1;                                                                           \
    EXPECT_EQ(last, 3L * (trips - 1) + 1);                                                         \
  } while (0)

#define TEAM target parallel for num_threads(threads)
#define LEAGUE target teams distribute parallel for num_teams(3) num_threads(threads)

static void check(int trips, int threads) {
  CHECK_LAST(TEAM);
  CHECK_LAST(TEAM schedule(static));
  CHECK_LAST(TEAM schedule(static, 4));
  CHECK_LAST(TEAM schedule(dynamic, 4));
  CHECK_LAST(TEAM schedule(guided));
  CHECK_LAST(target teams distribute num_teams(3));
  CHECK_LAST(target teams distribute num_teams(3) dist_schedule(static, 4));
  CHECK_LAST(LEAGUE);
  CHECK_LAST(LEAGUE dist_schedule(static) schedule(static));
  CHECK_LAST(LEAGUE dist_schedule(static, 50) schedule(dynamic, 4));
  CHECK_LAST(target teams distribute parallel for);
}

int main(void) {
  const int trips[] = {1, 2, 4, 5, WARP_SIZE + 1, 150, 1001};
  const int sizes[] = {1, 5, WARP_SIZE + 1};
  for (int t = 0; t < COUNT(trips); t++)
    for (int s = 0; s < COUNT(sizes); s++)
      check(trips[t], sizes[s]);
  return verdict();
}
