// Calls an outlined parallel region. Clang gives it one parameter per captured variable, and C can
// only make a call whose shape is spelt out.
#include "parallel.h"

// EACH_n(f, i) is f(i) ... f(i + n - 1).
#define EACH_0(f, i)
#define EACH_1(f, i) f(i)
#define EACH_2(f, i) EACH_1(f, i) EACH_1(f, (i) + 1)
#define EACH_4(f, i) EACH_2(f, i) EACH_2(f, (i) + 2)
#define EACH_8(f, i) EACH_4(f, i) EACH_4(f, (i) + 4)
#define EACH_16(f, i) EACH_8(f, i) EACH_8(f, (i) + 8)
#define EACH_32(f, i) EACH_16(f, i) EACH_16(f, (i) + 16)
#define EACH_64(f, i) EACH_32(f, i) EACH_32(f, (i) + 32)

// A count is given as its binary digits' values, such as (0, 32, 0, 0, 4, 0, 1) for 37.
#define EACH(f, a, b, c, d, e, g, h)                                                               \
  EACH_##a(f, 0) EACH_##b(f, a) EACH_##c(f, (a) + (b)) EACH_##d(f, (a) + (b) + (c))                \
      EACH_##e(f, (a) + (b) + (c) + (d)) EACH_##g(f, (a) + (b) + (c) + (d) + (e))                  \
          EACH_##h(f, (a) + (b) + (c) + (d) + (e) + (g))

#define PARAMETER(i) , void *
#define ARGUMENT(i) , captures[i]
#define CALL(a, b, c, d, e, g, h)                                                                  \
  case (a) + (b) + (c) + (d) + (e) + (g) + (h):                                                    \
    ((void (*)(int32_t *, int32_t *EACH(PARAMETER, a, b, c, d, e, g, h)))region)(                  \
        &gtid, &bound_tid EACH(ARGUMENT, a, b, c, d, e, g, h));                                    \
    break;

#define CALLS_2(...) CALL(__VA_ARGS__, 0) CALL(__VA_ARGS__, 1)
#define CALLS_4(...) CALLS_2(__VA_ARGS__, 0) CALLS_2(__VA_ARGS__, 2)
#define CALLS_8(...) CALLS_4(__VA_ARGS__, 0) CALLS_4(__VA_ARGS__, 4)
#define CALLS_16(...) CALLS_8(__VA_ARGS__, 0) CALLS_8(__VA_ARGS__, 8)
#define CALLS_32(...) CALLS_16(__VA_ARGS__, 0) CALLS_16(__VA_ARGS__, 16)
#define CALLS_64(...) CALLS_32(__VA_ARGS__, 0) CALLS_32(__VA_ARGS__, 32)
#define CALLS_128 CALLS_64(0) CALLS_64(64)

ENTRY void __ferry_invoke(void *region, int32_t gtid, void **captures, size_t count) {
  int32_t bound_tid = 0;
  switch (count) {
    CALLS_128
  default:
    fault(FERRY_FAULT_TOO_MANY_CAPTURES);
  }
}
