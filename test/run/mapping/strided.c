// target update copies just the elements of a section that is not contiguous, both ways.
// RUN: %compile && %t
#include "offload.h"

#include <string.h>

enum { PLANES = 4, ROWS = 5, COLUMNS = 6, N = PLANES * ROWS * COLUMNS };

static bool in(int i, int lower, int length, int stride) {
  return i >= lower && (i - lower) % stride == 0 && (i - lower) / stride < length;
}

static void fill(int *all, int sign) {
  for (int i = 0; i < N; i++)
    all[i] = sign * (i + 1);
}

// `all` holds the section, which has element `i` if `selected`.
#define CHECK_SECTION(all, selected, ...)                                                          \
  do {                                                                                             \
    CASE(#__VA_ARGS__);                                                                            \
    int *flat = (int *)(all);                                                                      \
    fill(flat, 1);                                                                                 \
    OMP(target data map(flat [0:N])) {                                                             \
      fill(flat, -1);                                                                              \
      OMP(target update from(__VA_ARGS__))                                                         \
      for (int i = 0; i < N; i++)                                                                  \
        EXPECT_EQ(flat[i], (selected) ? i + 1 : -i - 1);                                           \
      memset(flat, 0, N * sizeof *flat);                                                           \
      OMP(target update to(__VA_ARGS__))                                                           \
    }                                                                                              \
    for (int i = 0; i < N; i++)                                                                    \
      EXPECT_EQ(flat[i], (selected) ? 0 : i + 1);                                                  \
  } while (0)

#define PLANE (i / COLUMNS / ROWS)
#define ROW (i / COLUMNS % ROWS)
#define COLUMN (i % COLUMNS)

int main(void) {
  int line[N], *p = line, box[PLANES][ROWS][COLUMNS], (*rows)[COLUMNS] = box[0];
  struct {
    int before[3], array[N - 3];
  } s;
  CHECK_SECTION(line, in(i, 2, 5, 3), line [2:5:3]);
  CHECK_SECTION(line, in(i, 1, 4, 2) || in(i, 50, 3, 1), p [1:4:2], line [50:3]);
  CHECK_SECTION(&s, in(i, 3 + 1, 4, 5), s.array [1:4:5]);
  CHECK_SECTION(box, in(PLANE, 1, 2, 2), box [1:2:2]);
  CHECK_SECTION(box, in(PLANE, 1, 3, 1) && in(ROW, 0, 2, 3) && in(COLUMN, 1, 3, 2),
                box [1:3] [0:2:3] [1:3:2]);
  CHECK_SECTION(box, in(PLANE, 2, 2, 1) && ROW == 0 && in(COLUMN, 2, 3, 1), box [2:2] [0:1] [2:3]);
  for (int n = 0; n < 4; n++) {
    CHECK_SECTION(line, in(i, 7, n, 4), p [7:n:4]);
    CHECK_SECTION(box, in(i / COLUMNS, 1, n, 1) && COLUMN == 0, rows [1:n][0]);
    CHECK_SECTION(box, in(i / COLUMNS, 3, 2, 1) && in(COLUMN, 2, n, 1), rows [3:2] [2:n]);
  }
  return verdict();
}
