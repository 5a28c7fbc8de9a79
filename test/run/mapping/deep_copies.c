// RUN: %compile && %t
// Copies that are merged into one transfer leave alone what lies between their parts.
#include "offload.h"
#include "random.h"

#include <string.h>

struct row {
  int length;
  short stamp;
  unsigned char *cells;
};

#pragma omp declare mapper(struct row r) map(r, r.cells[0 : r.length])
#pragma omp declare mapper(stamps : struct row r) map(r.stamp)

static unsigned char cell_value(int row, int i, int version) {
  return scramble(row * 100003 + i) + version;
}

static void write_row(struct row *rows, int r, int version) {
  for (int i = 0; i < rows[r].length; i++)
    rows[r].cells[i] = cell_value(r, i, version);
}

static void expect_row(const struct row *rows, int r, int version) {
  for (int i = 0; i < rows[r].length; i++)
    EXPECT_EQ(rows[r].cells[i], cell_value(r, i, version));
}

static void increment_all(struct row *rows, int count) {
#pragma omp target map(tofrom : rows[0 : count])
  for (int r = 0; r < count; r++)
    for (int i = 0; i < rows[r].length; i++)
      rows[r].cells[i]++;
}

// Rows are mapped together, and then every other one or two are updated.
static void update_some(struct row *rows, int count) {
#pragma omp target enter data map(to : rows[0 : count])
  increment_all(rows, count);
  for (int r = 0; r < count; r++) {
    write_row(rows, r, 50);
    rows[r].stamp = (short)r;
  }
#pragma omp target update to(rows[0 : count / 3 : 3])
#pragma omp target update to(rows[1 : count / 3 : 3])
  for (int r = 0; r < count; r++)
    write_row(rows, r, 99);
#pragma omp target update from(rows[0 : count / 2 : 2])
  for (int r = 0; r < count; r++) {
    expect_row(rows, r, r % 2 ? 99 : r % 3 == 2 ? 2 : 50);
    EXPECT_EQ(rows[r].stamp, r % 6 == 2 ? 0 : (short)r);
  }

  for (int r = 0; r < count; r++)
    rows[r] = (struct row){-rows[r].length, 7, rows[r].cells};
#pragma omp target update to(mapper(stamps) : rows[0 : count])
  for (int r = 0; r < count; r++)
    rows[r] = (struct row){-rows[r].length, 0, rows[r].cells};
  increment_all(rows, count);
#pragma omp target exit data map(from : rows[0 : count])
  for (int r = 0; r < count; r++) {
    expect_row(rows, r, r % 3 == 2 ? 3 : 51);
    EXPECT_EQ(rows[r].stamp, 7);
  }
}

static void deep_copy(int count, int shortest, int longest) {
  CASE("%d rows of %d to %d bytes", count, shortest, longest);
  struct row *rows = calloc(count, sizeof *rows), *before = calloc(count, sizeof *rows);
  unsigned char *memory = malloc((size_t)count * (longest + 2)), *next = memory;
  for (int r = 0; r < count; r++) {
    before[r] = rows[r] = (struct row){shortest + random_below(longest - shortest + 1), 0, next};
    next += rows[r].length + (shortest == longest ? 0 : random_below(3));
    write_row(rows, r, 0);
  }
  increment_all(rows, count);
  for (int r = 0; r < count; r++)
    expect_row(rows, r, 1);
  update_some(rows, count);
  for (int r = 0; r < count; r++)
    EXPECT(rows[r].cells == before[r].cells && rows[r].length == before[r].length);
  free(memory);
  free(before);
  free(rows);
}

// Items that were mapped together leave one by one, and others take up what is free.
static void outlive_neighbours(void) {
  CASE("neighbours");
  static int a[5], b[7], c[3], later[64][15];
  b[6] = 11;
#pragma omp target enter data map(to : a, b, c)
#pragma omp target exit data map(delete : a, c)
  for (int i = 0; i < 64; i++) {
    int *cells = later[i];
#pragma omp target enter data map(to : cells[0 : 15])
  }
  b[6] = 0;
#pragma omp target exit data map(from : b)
  EXPECT_EQ(b[6], 11);
}

// More rows than the staging buffer holds, there and back.
static void long_section(void) {
  CASE("a long section");
  enum { ROWS = 3000, WIDTH = 1000 };
  static struct {
    unsigned char bytes[WIDTH];
  } table[6 * ROWS];
  unsigned char *bytes = (unsigned char *)table;
  size_t size = sizeof table;
#pragma omp target enter data map(to : table)
  for (size_t i = 0; i < size; i++)
    bytes[i] = scramble(i) | 1;
#pragma omp target update to(table[0 : 2 * ROWS : 3])
  memset(table, 2, sizeof table);
#pragma omp target update from(table[0 : 3 * ROWS : 2])
  for (size_t i = 0; i < size; i++)
    EXPECT_EQ(bytes[i], i / WIDTH % 2 ? 2 : i / WIDTH % 3 ? 0 : (unsigned char)scramble(i) | 1);
}

int main(void) {
  deep_copy(6, 1, 40);
  deep_copy(60, 24, 24);
  deep_copy(600, 1, 300);
  deep_copy(60, 1, 40000);
  deep_copy(300, 9000, 9000);
  deep_copy(15000, 1, 9);
  outlive_neighbours();
  long_section();
  return verdict();
}
