// RUN: %compile && %t
// Every reduction operator of C, all in one construct, starts from its identity and takes in the
// variable's original value.
#include "offload.h"

// X(name, operator, type, original value, update from the iteration's random number r)
#define REDUCTIONS(X)                                                                              \
  X(sum, +, long, 5, sum += r % 1000)                                                              \
  X(difference, -, int, 5, difference -= r % 1000)                                                 \
  X(product, *, uint64_t, 3, product *= r | 1)                                                     \
  X(real_product, *, double, 3, real_product *= i % 100 == 0 ? 2 : i % 7 == 0 ? -1 : 1)            \
  X(all_bits, &, uint64_t, ~2ul, all_bits &= ~(i % 97 == 0 ? 1ul << r % 64 : 0))                   \
  X(any_bits, |, uint64_t, 2, any_bits |= i % 97 == 0 ? 1ul << r % 64 : 0)                         \
  X(parity, ^, unsigned, 9, parity ^= r)                                                           \
  X(all_true, &&, int, 1, all_true = all_true && i < n)                                            \
  X(one_false, &&, int, 1, one_false = one_false && i != n - 1)                                    \
  X(all_false, ||, bool, false, all_false = all_false || i >= n)                                   \
  X(one_true, ||, bool, false, one_true = one_true || i == n / 2)                                  \
  X(least, min, unsigned, -1u, least = (r >> 33) + 1 < least ? (r >> 33) + 1 : least)              \
  X(greatest, max, float, -1e30f,                                                                  \
    greatest = -1.0f - r % 9999 > greatest ? -1.0f - r % 9999 : greatest)

#define DECLARE(name, op, Type, original, update) Type name = original, expected_##name = original;
#define CLAUSE(name, op, Type, original, update) reduction(op : name) map(name)
#define UPDATE(name, op, Type, original, update) update;
#define KEEP(name, op, Type, original, update) expected_##name = name, name = original;
#define COMPARE(name, op, Type, original, update) EXPECT_EQ(name, expected_##name), name = original;

#define LOOP                                                                                       \
  for (int i = 0; i < n; i++) {                                                                    \
    uint64_t r = scramble(i);                                                                      \
    REDUCTIONS(UPDATE)                                                                             \
  }

static void check(int n) {
  REDUCTIONS(DECLARE)
  LOOP;
  REDUCTIONS(KEEP)

  CASE("league, %d iterations", n);
  OMP(target teams distribute parallel for REDUCTIONS(CLAUSE))
  LOOP;
  REDUCTIONS(COMPARE)

  CASE("team, %d iterations", n);
  OMP(target parallel for num_threads(WARP_SIZE + 11) REDUCTIONS(CLAUSE))
  LOOP;
  REDUCTIONS(COMPARE)

  CASE("main threads, %d iterations", n);
  OMP(target teams distribute num_teams(5) REDUCTIONS(CLAUSE))
  LOOP;
  REDUCTIONS(COMPARE)
}

int main(void) {
  check(0);
  check(1);
  check(3001);
  return verdict();
}
