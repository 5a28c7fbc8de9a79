// Assertions for host code, in C and C++.
#ifndef FERRY_TEST_CHECK_H
#define FERRY_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Names the case that a sweep has reached, for the message of a failing check.
static __thread char current_case[256];
#define CASE(...) snprintf(current_case, sizeof current_case, __VA_ARGS__)

__attribute__((noreturn)) static inline void check_failed(const char *file, int line,
                                                          const char *condition) {
  fprintf(stderr, "%s:%d: failed: %s [%s]\n", file, line, condition, current_case);
  _Exit(1);
}

// A long double holds every 64-bit integer and every double exactly.
static inline void check_equal(const char *file, int line, const char *condition,
                               long double actual, long double expected) {
  if (actual == expected)
    return;
  fprintf(stderr, "got %.21Lg, expected %.21Lg\n", actual, expected);
  check_failed(file, line, condition);
}

#define EXPECT(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define EXPECT_EQ(actual, expected)                                                                \
  check_equal(__FILE__, __LINE__, #actual " == " #expected, (actual), (expected))

#endif
