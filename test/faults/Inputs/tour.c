// A little of all that the host runtime does. Each step needs the device's data from the last, so
// one that ran on the host instead would show.
#include "check.h"

#include <omp.h>

enum { N = 600, LARGE = 3 << 20 };

struct list {
  int length, *values;
};
#pragma omp declare mapper(struct list l) map(l, l.values[0 : l.length])

static int started = 5;
#pragma omp declare target(started)

static int grid[N], values[3];
static char large[LARGE];

static void check_routines(void) {
  int device = omp_get_default_device(), host = omp_get_initial_device(), out = 1;
  void *block = omp_target_alloc(sizeof out, device);
  if (!block)
    return;
  omp_target_memset(block, 0, sizeof out, device);
  EXPECT_EQ(omp_target_memcpy(&out, block, sizeof out, 0, 0, host, device), 0);
  EXPECT_EQ(out, 0);
  omp_target_free(block, device);
}

int main(void) {
  long sum = 0;
  struct list list = {3, values};
#pragma omp target enter data map(alloc : grid)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    grid[i] = i + started;
#pragma omp target map(large, list) nowait depend(inout : grid)
  {
    int *scratch = malloc(sizeof *scratch);
    *scratch = grid[2]++;
    large[LARGE - 1] = (char)(list.values[1] = *scratch);
    free(scratch);
    printf("from the device\n");
  }
#pragma omp taskwait
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += grid[i];
#pragma omp target update from(grid[0 : N / 2 : 2])
#pragma omp target exit data map(delete : grid)
  check_routines();
  EXPECT_EQ(sum, N * (N - 1) * 0.5 + 5 * N + 1);
  EXPECT(grid[2] == 8 && values[1] == 7 && large[LARGE - 1] == 7);
  printf("right, with %d devices\n", omp_get_num_devices());
  return 0;
}
