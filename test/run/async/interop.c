// An interop object's properties, and its place among target tasks. On an NVIDIA GPU the driver
// stands for a foreign library, with memory of its own and work in the object's stream.
// REQUIRES: O2
// RUN: %compile && %t %if gpu && nvptx %{ cuda %}
#include "errors.h"

#include <dlfcn.h>

enum { N = 1 << 20 };

static void check_properties(omp_interop_t object, bool is_cuda) {
  CASE("properties");
  int code = omp_irc_other;
  EXPECT(omp_get_interop_int(object, omp_ipr_device_num, &code) == 0 && code == omp_irc_success);
  EXPECT(!omp_get_interop_ptr(object, omp_ipr_device_num, &code) && code == omp_irc_type_int);
  EXPECT(!omp_get_interop_int(object, omp_ipr_first - 1, &code) && code == omp_irc_out_of_range);
  EXPECT(!omp_get_interop_str(omp_interop_none, omp_ipr_fr_name, &code) && code == omp_irc_empty);
  EXPECT_EQ(omp_get_num_interop_properties(object), 0);
  EXPECT(strcmp(omp_get_interop_name(object, omp_ipr_targetsync), "targetsync") == 0);
  EXPECT(strcmp(omp_get_interop_type_desc(object, omp_ipr_device_num), "int") == 0);
  EXPECT(strstr(omp_get_interop_rc_desc(object, omp_irc_empty), "empty"));
  EXPECT_EQ(omp_get_interop_int(object, omp_ipr_fr_id, &code), is_cuda ? omp_ifr_cuda : 0);
  EXPECT_EQ(code, is_cuda ? omp_irc_success : omp_irc_no_value);
}

static void order_against_tasks(bool is_cuda) {
  CASE("order");
  int x = 0;
  omp_interop_t object = omp_interop_none;
#pragma omp target nowait depend(out : x) map(x)
  x = 1;
#pragma omp interop init(targetsync : object) depend(in : x)
  EXPECT(object != omp_interop_none && x == 1);
#pragma omp target nowait depend(out : x) map(x)
  x = 2;
#pragma omp interop use(object) depend(in : x)
  EXPECT_EQ(x, 2);
  check_properties(object, is_cuda);
#pragma omp interop destroy(object)
  EXPECT(object == omp_interop_none);
#pragma omp interop init(target : object) device(omp_get_initial_device())
  EXPECT(object == omp_interop_none);
}

static void work_with_cuda(void) {
  CASE("cuda");
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  EXPECT(driver);
  int (*set_context)(void *) = dlsym(driver, "cuCtxSetCurrent");
  int (*allocate)(int **, size_t) = dlsym(driver, "cuMemAlloc_v2");
  int (*copy)(int *, int *, size_t, void *) = dlsym(driver, "cuMemcpyDtoDAsync_v2");

  omp_interop_t object = omp_interop_none;
  int *theirs, *ours = omp_target_alloc(N * sizeof *ours, 0), last = 0;
#pragma omp interop init(prefer_type("cuda"), target, targetsync : object)
  void *stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  EXPECT(stream);
  EXPECT_EQ(set_context(omp_get_interop_ptr(object, omp_ipr_device_context, NULL)), 0);
  EXPECT_EQ(allocate(&theirs, N * sizeof *theirs), 0);

#pragma omp target teams distribute parallel for nowait depend(out : ours) is_device_ptr(ours)
  for (int i = 0; i < N; i++)
    ours[i] = i;
#pragma omp interop use(object) depend(inout : ours)
  EXPECT_EQ(copy(theirs, ours, N * sizeof *ours, stream), 0);
#pragma omp interop destroy(object) nowait depend(inout : ours)
#pragma omp target teams distribute parallel for nowait depend(in : ours) is_device_ptr(theirs)
  for (int i = 0; i < N; i++)
    DEVICE_EXPECT(theirs[i]++ == i);
#pragma omp taskwait
  EXPECT_EQ(
      omp_target_memcpy(&last, theirs + N - 1, sizeof last, 0, 0, omp_get_initial_device(), 0), 0);
  EXPECT_EQ(last, N);
}

int main(int argc, char **argv) {
  order_against_tasks(IS_CASE("cuda"));
  if (IS_CASE("cuda"))
    work_with_cuda();
  return verdict();
}
