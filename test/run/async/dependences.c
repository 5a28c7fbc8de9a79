// Every kind of target task takes its place in a chain of dependences, and those with none between
// them run at once.
// RUN: %compile && %t
#include "offload.h"

enum { N = 64 };

// The chain starts behind a task that ends only when all of it has been issued. So each link must
// be deferred, and one that ignored its dependences would run on the wrong data.
static void chain(void) {
  CASE("chain");
  int host = omp_get_initial_device(), a[N] = {0}, early[N] = {0}, corner[2][2] = {{0}};
  int *scratch = omp_target_alloc(sizeof a, 0), is_issued = 0, other = 0;
  omp_depend_t objects[2];
#pragma omp depobj(objects[0]) depend(in : other)
#pragma omp depobj(objects[1]) depend(inout : a)
#pragma omp target enter data map(alloc : a)
  int *mapped = omp_get_mapped_ptr(a, 0);

#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : a) shared(a, is_issued)
    {
      while (!__atomic_load_n(&is_issued, __ATOMIC_ACQUIRE))
        ;
      for (int i = 0; i < N; i++)
        a[i] = i;
    }
#pragma omp target update to(a) nowait depend(inout : a)
    EXPECT_EQ(omp_target_memcpy_async(scratch, mapped, sizeof a, 0, 0, 0, 0, 2, objects), 0);
    EXPECT(omp_target_memset_async(scratch, 0, sizeof *a, 0, 2, objects) == scratch);
#pragma omp target enter data map(to : early) nowait depend(inout : a)
#pragma omp target nowait depend(inout : a) is_device_ptr(scratch) map(a, early)
    for (int i = 0; i < N; i++)
      early[i] = scratch[i] += a[i] + 1;
    size_t volume[] = {2, 2}, origin[] = {0, 0}, offsets[] = {6, 5}, extents[] = {8, 8};
    EXPECT_EQ(omp_target_memcpy_rect_async(corner, scratch, sizeof *a, 2, volume, origin, offsets,
                                           volume, extents, host, 0, 2, objects),
              0);
    EXPECT(omp_target_memset_async(mapped, 0xff, sizeof *a, 0, 2, objects) == mapped);
    volume[0] = offsets[0] = 0; // the task has its own copy
#pragma omp target exit data map(from : a, early) nowait depend(inout : a)
    __atomic_store_n(&is_issued, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  }
  for (int i = 0; i < N; i++) {
    EXPECT_EQ(early[i], 2 * i + 1);
    EXPECT_EQ(a[i], i ?: -1);
  }
  EXPECT(corner[0][0] == early[53] && corner[1][1] == early[62]);
  EXPECT(!omp_target_is_present(a, 0) && !omp_target_is_present(early, 0));
#pragma omp depobj(objects[0]) destroy
#pragma omp depobj(objects[1]) destroy
  omp_target_free(scratch, 0);
}

// Only so that a failure does not leave a GPU spinning.
enum { PATIENCE_S = 30 };

static void meet(int *count, int wanted) {
#pragma omp target nowait is_device_ptr(count)
  {
    increment(count);
    int seen = 0;
    for (double start = omp_get_wtime(); seen < wanted && omp_get_wtime() - start < PATIENCE_S;) {
#pragma omp atomic read
      seen = *count;
    }
    DEVICE_EXPECT(seen >= wanted);
  }
}

// CUDA may wait for all running kernels when it loads one or allocates memory. The first round
// has it do so while no kernel waits for another.
static void kernels_wait_for_each_other(void) {
  enum { KERNELS = 2 };
  int *count = omp_target_alloc(sizeof *count, 0), host = omp_get_initial_device();
  for (int wanted = 0; wanted <= KERNELS; wanted += KERNELS) {
    CASE("meeting of %d", wanted);
    omp_target_memset(count, 0, sizeof *count, 0);
    for (int i = 0; i < KERNELS; i++)
      meet(count, wanted);
#pragma omp taskwait
    int met = 0;
    omp_target_memcpy(&met, count, sizeof met, 0, 0, host, 0);
    EXPECT_EQ(met, KERNELS);
  }

  CASE("a kernel waits for a copy");
  int seen = 0, go = 100;
  omp_target_memset(count, 0, sizeof *count, 0);
  meet(count, go);
  while (!seen)
    omp_target_memcpy(&seen, count, sizeof seen, 0, 0, host, 0);
  EXPECT_EQ(omp_target_memcpy_async(count, &go, sizeof go, 0, 0, 0, host, 0, NULL), 0);
#pragma omp taskwait
  omp_target_free(count, 0);
}

int main(void) {
  chain();
  kernels_wait_for_each_other();
  return verdict();
}
