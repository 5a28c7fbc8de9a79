// RUN: %compile && %t
// A league's reduction is right for few teams, and for more than run at once or fit in one buffer.
#include "offload.h"

enum { INITIAL = 12345 };

static uint64_t expected_sum(int n) {
  uint64_t sum = INITIAL;
  for (int i = 0; i < n; i++)
    sum += scramble(i);
  return sum;
}

static void check(int teams, int threads) {
  CASE("SPMD, %d teams of %d", teams, threads);
  int n = teams * threads + teams / 2, league = 0;
  uint64_t sum = INITIAL;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum) reduction(max : league)
  for (int i = 0; i < n; i++) {
    sum += scramble(i);
    league = omp_get_num_teams();
  }
  EXPECT_EQ(league, teams);
  EXPECT_EQ(sum, expected_sum(n));

  CASE("generic, %d teams of %d", teams, threads);
  sum = INITIAL;
#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : sum)
  {
    stay_generic();
    sum += scramble(omp_get_team_num());
  }
  EXPECT_EQ(sum, expected_sum(teams));

  CASE("guarded, %d teams of %d", teams, threads);
  sum = INITIAL;
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : sum)
  for (int team = 0; team < teams; team++) {
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 3; i++)
      sum += scramble(3 * team + i);
  }
  EXPECT_EQ(sum, expected_sum(3 * teams));
}

int main(void) {
  // The small leagues come again last, to meet whatever the large ones left behind.
  const int leagues[] = {1, 2, 31, 32, 33, 63, 64, 65, 1025, 5000, 2, 33};
  for (int l = 0; l < COUNT(leagues); l++) {
    check(leagues[l], 1);
    check(leagues[l], WARP_SIZE + 7);
  }
  check(70000, 3);
  return verdict();
}
