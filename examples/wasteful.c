// Heat spreading along a rod, written with three mistakes for the profiler to find.
// Build it with -O2 -gline-tables-only, and run it with FERRY_PROFILE=trace.json.
#include <omp.h>
#include <stdio.h>

enum { CELLS = 1 << 22, STEPS = 8 };
static float heat[CELLS], next[CELLS], conduction[CELLS];

static void step(void) {
  // The arrays should stay on the device from one step to the next.
#pragma omp target teams distribute parallel for map(to : heat, conduction) map(from : next)
  for (int i = 0; i < CELLS; i++) {
    float around = heat[(i + 1) % CELLS] + heat[(i + CELLS - 1) % CELLS];
    next[i] = heat[i] + conduction[i] * (around - 2 * heat[i]);
  }

  // Most of the device is left idle.
#pragma omp target teams distribute parallel for num_teams(8) map(to : next) map(from : heat)
  for (int i = 0; i < CELLS; i++)
    heat[i] = next[i];
}

static double total(void) {
  double sum = 0;
  // Setting the number of threads keeps the kernel in generic mode.
#pragma omp target teams distribute reduction(+ : sum) map(to : heat)
  for (int block = 0; block < CELLS; block += 1024) {
    omp_set_num_threads(64);
#pragma omp parallel for reduction(+ : sum)
    for (int i = block; i < block + 1024; i++)
      sum += heat[i];
  }
  return sum;
}

int main(void) {
  for (int i = 0; i < CELLS; i++) {
    heat[i] = i % 2 ? 1 : 0;
    conduction[i] = 0.125F;
  }
  double sum = 0;
  for (int i = 0; i < STEPS; i++) {
    step();
    sum = total();
  }
  printf("mean heat: %g\n", sum / CELLS);
}
