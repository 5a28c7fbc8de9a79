// Many launches leave the memory in use as it was, and league reductions of random shapes are all
// right. The arguments are the numbers of each, to which a long run on a GPU gives millions.
// REQUIRES: O2
// UNSUPPORTED: checked
// RUN: %compile -ldl && %t %if gpu && !double && !sanitizer %{ 30000 10000 %} %else %{ 1000 30 %}
#include "offload.h"
#include "random.h"

#include <dlfcn.h>
#include <malloc.h>

enum { N = 1 << 16, SLACK_BYTES = 256 << 10 };

static uint64_t data[N], sums[N + 1];

static size_t host_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

// Of all processes, so it is only printed. 0 without NVIDIA's driver.
static size_t free_device_bytes(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  int (*ask)(size_t *, size_t *) = driver ? dlsym(driver, "cuMemGetInfo_v2") : NULL;
  size_t free = 0, total;
  if (ask)
    ask(&free, &total);
  return free;
}

static void launch(long count) {
  int launches = 0;
  for (long i = 0; i < count; i++) {
#pragma omp target map(launches)
    launches++;
  }
  EXPECT_EQ(launches, count);
}

static void reduce(long count) {
  for (long round = 0; round < count; round++) {
    int teams = 1 + random_below(1 << random_below(11)), threads = 1 + random_below(1024);
    int first = random_below(N), end = first + random_below(N - first + 1);
    uint64_t sum = round;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    reduction(+ : sum)
    for (int i = first; i < end; i++)
      sum += data[i];
    CASE("round %ld: %d teams of %d threads", round, teams, threads);
    EXPECT(sum == round + sums[end] - sums[first]);
  }
}

int main(int argc, char **argv) {
  EXPECT_EQ(argc, 3);
  for (int i = 0; i < N; i++)
    sums[i + 1] = sums[i] + (data[i] = scramble(i));
#pragma omp target data map(to : data)
  reduce(strtol(argv[2], NULL, 10));

  launch(500);
  size_t host = host_bytes(), device = free_device_bytes();
  launch(strtol(argv[1], NULL, 10));
  printf("the host's heap grew by %td bytes, and the device's use by %td\n", host_bytes() - host,
         device - free_device_bytes());
  EXPECT(host_bytes() < host + SLACK_BYTES);
  return verdict();
}
