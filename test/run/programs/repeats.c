// A kernel that is launched often enough to be replayed takes each launch's own arguments and
// shape, also in a library that is closed and opened again.
// REQUIRES: O2
// RUN: %compile -DLIBRARY -shared -fPIC -o %t.so
// RUN: %compile -ldl && %t %t.so
// RUN: %if gpu && nvptx %{ env FERRY_CUDA_GRAPHS=off %t %t.so %}
#include "offload.h"

#include <dlfcn.h>
#include <ompx.h>

enum { ROUNDS = 80, N = 64 };

#ifdef LIBRARY
// It recurses, so the driver has to move all threads' stacks when it is loaded.
// NOLINTNEXTLINE(misc-no-recursion)
static int times(int factor, int x) {
  volatile int below = factor ? times(factor - 1, x) : -x;
  return below + x;
}

int triple(int x) {
#pragma omp target map(x)
  x = omp_is_initial_device() ? 0 : times(3, x);
  return x;
}
#else
static void change_shape(void) {
  for (int round = 0; round < ROUNDS; round++) {
    int teams = 1 + round % 3, threads = 1 + round * 7 % N, cells = 1 + round * 16, sum = 0;
    CASE("round %d", round);
#pragma omp target teams num_teams(teams) thread_limit(threads) map(sum)                           \
    ompx_dyn_cgroup_mem(cells * sizeof(int))
#pragma omp parallel num_threads(threads)
    {
      int *last = (int *)llvm_omp_target_dynamic_shared_alloc() + cells - 1;
      volatile int on_stack[N];
      on_stack[round % N] = round;
#pragma omp single
      *last = on_stack[round % N];
#pragma omp atomic
      sum += *last;
    }
    EXPECT_EQ(sum, teams * threads * round);
  }
}

static void reopen(const char *path) {
  for (int opening = 0; opening < 2; opening++) {
    CASE("opening %d", opening);
    void *library = dlopen(path, RTLD_NOW);
    EXPECT(library);
    int (*triple)(int) = (int (*)(int))dlsym(library, "triple");
    for (int round = 0; round < ROUNDS; round++)
      EXPECT_EQ(triple(round), 3 * round);
    dlclose(library);
  }
}

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 2);
  change_shape();
  reopen(argv[1]);
  change_shape();
  return verdict();
}
#endif
