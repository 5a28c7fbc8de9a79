// REQUIRES: O2
// For amdgcn, Clang includes the C library before the first line.
// RUN: %compile -D_GNU_SOURCE= && %t
// RUN: env OMP_PROC_BIND=true OMP_PLACES=threads %t
// RUN: %t narrowed
// RUN: env FERRY_COPY_THREADS=1 %t alone
// The threads that help with large copies start late, keep to the process's CPUs, and go to sleep.
#define _GNU_SOURCE
#include "offload.h"

#include <dirent.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { SMALL = 100 << 10, LARGE = 8 << 20, PATIENCE_MS = 30000 };

static cpu_set_t allowed;
static char data[LARGE];

struct census {
  int helpers, asleep;
  cpu_set_t cpus; // of any of them
};

static struct census take_census(void) {
  struct census census = {0};
  DIR *tasks = opendir("/proc/self/task");
  EXPECT(tasks);
  for (struct dirent *task; (task = readdir(tasks));) {
    char path[300], state;
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
    FILE *file = fopen(path, "r");
    if (!file)
      continue;
    if (fscanf(file, "%*s (ferry-copy) %c", &state) == 1) {
      cpu_set_t cpus;
      EXPECT_EQ(sched_getaffinity(strtol(task->d_name, NULL, 10), sizeof cpus, &cpus), 0);
      CPU_OR(&census.cpus, &census.cpus, &cpus);
      census.helpers++;
      census.asleep += state == 'S';
    }
    fclose(file);
  }
  closedir(tasks);
  return census;
}

static void round_trip(int size, char value) {
  memset(data, value, size);
#pragma omp target update to(data[0 : size])
  memset(data, 0, size);
#pragma omp target update from(data[0 : size])
  EXPECT(data[0] == value && memcmp(data, data + 1, size - 1) == 0);
}

static void expect_helpers(bool are_expected, char value) {
  round_trip(SMALL, value);
  EXPECT_EQ(take_census().helpers, 0);
  round_trip(LARGE, value);
  struct census census = take_census();
  for (int ms = 0; are_expected && (!census.helpers || census.asleep < census.helpers); ms++) {
    EXPECT(ms < PATIENCE_MS);
    usleep(1000);
    census = take_census();
  }
  EXPECT_EQ(census.helpers > 0, are_expected);
  EXPECT(census.helpers < CPU_COUNT(&allowed));
  EXPECT(!are_expected || CPU_COUNT(&census.cpus) > 1);
  CPU_OR(&census.cpus, &census.cpus, &allowed);
  EXPECT(CPU_EQUAL(&census.cpus, &allowed));
}

// libomp may bind this thread as soon as the program's images are registered.
static void read_affinity(void) { sched_getaffinity(0, sizeof allowed, &allowed); }
__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = read_affinity;

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  // With OMP_PROC_BIND, this binds the main thread to one CPU.
#pragma omp parallel num_threads(2)
  data[omp_get_thread_num()] = 0;
#pragma omp target enter data map(alloc : data)
  if (strcmp(mode, "narrowed") == 0) {
    CPU_ZERO(&allowed);
    CPU_SET(sched_getcpu(), &allowed);
    EXPECT_EQ(sched_setaffinity(0, sizeof allowed, &allowed), 0);
  }
  bool has_room = CPU_COUNT(&allowed) > 1 && strcmp(mode, "alone") != 0;
  expect_helpers(has_room, 1);
  return verdict();
}
