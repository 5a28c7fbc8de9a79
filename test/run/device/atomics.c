// RUN: %compile && %t
// Atomics lose no update across a league, and a flush orders a write before a flag.
#include "offload.h"

enum { N = 20000 };

typedef struct {
  int ticket, max;
  unsigned short narrow;
  uint64_t bits;
  float single;
  double twice;
} Totals;

static int update(Totals *totals, int i) {
  int ticket, value = scramble(i) % 100000;
#pragma omp atomic capture
  ticket = totals->ticket++;
#pragma omp atomic compare
  totals->max = totals->max < value ? value : totals->max;
#pragma omp atomic
  totals->narrow += 7;
#pragma omp atomic seq_cst
  totals->bits ^= scramble(i);
#pragma omp atomic
  totals->single += 0.5f;
#pragma omp atomic
  totals->twice -= i;
  return ticket;
}

static void check_updates(void) {
  static int tickets[N];
  Totals totals = {0}, expected = {0};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    tickets[update(&totals, i)]++;
  for (int i = 0; i < N; i++) {
    update(&expected, i);
    EXPECT_EQ(tickets[i], 1);
  }
  EXPECT_EQ(totals.max, expected.max);
  EXPECT_EQ(totals.narrow, expected.narrow);
  EXPECT_EQ(totals.bits, expected.bits);
  EXPECT_EQ(totals.single, expected.single);
  EXPECT_EQ(totals.twice, expected.twice);
}

// The last team to take a ticket sees what all the others wrote before they took theirs.
static void check_flush(void) {
  enum { TEAMS = 300 };
  int parts[TEAMS] = {0}, tickets = 0, sum = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(1) map(tickets, sum)
#pragma omp parallel
  {
    int ticket;
    parts[omp_get_team_num()] = omp_get_team_num() + 1;
#pragma omp flush
#pragma omp atomic capture
    ticket = ++tickets;
#pragma omp flush
    for (int team = 0; ticket == TEAMS && team < TEAMS; team++)
      sum += parts[team];
  }
  EXPECT_EQ(sum, TEAMS * (TEAMS + 1) / 2.0);
}

int main(void) {
  check_updates();
  check_flush();
  return verdict();
}
