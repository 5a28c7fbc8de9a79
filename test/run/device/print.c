// RUN: %compile && %t > %t.out && FileCheck %s --strict-whitespace --match-full-lines < %t.out
// printf formats as the host's does, keeps its place among the host's output, and loses nothing
// when more threads print than the queue holds.
#include "offload.h"

#include <string.h>
#include <unistd.h>

static void check_formats(void) {
  char unterminated[3] = {'a', 'b', 'c'};
  puts("before");
#pragma omp target
  {
    printf("plain, 100%%\n");
    printf("%d %+5d|%-5u|%#x %o %c\n", -1, 2, 3u, 255, 8, 'z');
    printf("%hhd %hu %ld %llx %zu\n", (signed char)-3, (unsigned short)65535, -5000000000L, ~0ull,
           (size_t)7);
    printf("%d %.2f %10.3e %g\n", 1, 2.5f, 12345.678, 1e-5);
    printf("%s|%5s|%.2s|%*d|%*d|%.*f\n", "a text that is longer than any one request of the queue",
           "ab", unterminated, 4, 1, -4, 2, 1, 0.25);
    puts("puts");
  }
  puts("after");
}
// CHECK:before
// CHECK-NEXT:plain, 100%
// CHECK-NEXT:-1    +2|3    |0xff 10 z
// CHECK-NEXT:-3 65535 -5000000000 ffffffffffffffff 7
// CHECK-NEXT:1 2.50  1.235e+04 1e-05
// CHECK-NEXT:a text that is longer than any one request of the queue|   ab|ab|   1|2   |0.2
// CHECK-NEXT:puts
// CHECK-NEXT:after

static void check_flood(void) {
  enum { LINES = 6000 };
  fflush(stdout);
  FILE *captured = tmpfile();
  EXPECT(captured && dup2(fileno(captured), STDOUT_FILENO) >= 0);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < LINES; i++)
    printf("%d is followed by enough text to need a second request, %s\n", i,
           i % 2 ? "odd" : "even");
  fflush(stdout);

  static int seen[LINES];
  char line[128], expected[128];
  EXPECT(fseek(captured, 0, SEEK_SET) == 0);
  while (fgets(line, sizeof line, captured)) {
    long i = strtol(line, NULL, 10);
    EXPECT(i >= 0 && i < LINES);
    snprintf(expected, sizeof expected,
             "%ld is followed by enough text to need a second request, %s\n", i,
             i % 2 ? "odd" : "even");
    EXPECT(strcmp(line, expected) == 0);
    seen[i]++;
  }
  for (int i = 0; i < LINES; i++)
    EXPECT_EQ(seen[i], 1);
  fclose(captured);
}

int main(void) {
  check_formats();
  check_flood();
  return verdict();
}
