// RUN: %compile && %t
// Long loops that reach their arrays through memory. Their iterations may be mixed, but not where
// the program could tell.
#include "offload.h"

enum { LENGTH = 600011, ROW = 128 };

struct arrays {
  int *out, *in, *seen;
};

static int out[LENGTH], in[LENGTH], seen[LENGTH];
static struct arrays on_device;

static void start(bool aliased) {
  for (int i = 0; i < LENGTH; i++)
    out[i] = in[i] = (int)(scramble(i) % 1000);
#pragma omp target update to(out, in)
  on_device = (struct arrays){omp_get_mapped_ptr(out, 0), omp_get_mapped_ptr(aliased ? out : in, 0),
                              omp_get_mapped_ptr(seen, 0)};
}

static void check_order_within_an_iteration(bool aliased) {
  CASE("aliased: %d", aliased);
  start(aliased);
  struct arrays a = on_device;
#pragma omp target teams distribute parallel for firstprivate(a)
  for (int i = 0; i < LENGTH; i++) {
    int before = a.in[i];
    a.out[i] = before + 1;
    a.seen[i] = a.in[i] - before;
  }
#pragma omp target update from(out, seen)
  for (int i = 0; i < LENGTH; i++)
    EXPECT(seen[i] == aliased && out[i] == in[i] + 1);
}

static void check_private_array(void) {
  CASE("every iteration of a thread uses the same scratch array");
  start(false);
  struct arrays a = on_device;
  int scratch[64] = {0};
#pragma omp target teams distribute parallel for firstprivate(a, scratch)
  for (int i = 0; i < LENGTH; i++) {
    scratch[a.in[i] % 64] = i;
    a.seen[i] = scratch[a.out[i] % 64];
  }
#pragma omp target update from(seen)
  for (int i = 0; i < LENGTH; i++)
    EXPECT_EQ(seen[i], i);
}

static void check_one_team(void) {
  CASE("the clauses give a thread every 128th iteration");
  start(true);
  struct arrays a = on_device;
#pragma omp target teams distribute parallel for firstprivate(a) num_teams(1) thread_limit(ROW)    \
    schedule(static, 1)
  for (int i = 0; i < LENGTH - ROW; i++)
    a.out[i + ROW] = a.in[i] + 1;
#pragma omp target update from(out)
  for (int i = 0; i < LENGTH; i++)
    EXPECT(out[i] == in[i % ROW] + i / ROW);
}

int main(void) {
#pragma omp target data map(alloc : out, in, seen)
  {
    check_order_within_an_iteration(false);
    check_order_within_an_iteration(true);
    check_private_array();
    check_one_team();
  }
  return verdict();
}
