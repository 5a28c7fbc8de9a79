// Each device has data and variables of its own, and they all work at once.
// REQUIRES: sim || double
// UNSUPPORTED: apu
// RUN: %compile && env FERRY_SIM_DEVICES=3 OMP_DEFAULT_DEVICE=1 %t
// RUN: %if double %{ env FERRY_SIM_DEVICES=3 OMP_DEFAULT_DEVICE=1 HSA_DOUBLE=no-peers %t %}
#include "offload.h"

enum { DEVICES = 3, N = 100 };

int visits = 10;
#pragma omp declare target to(visits)

static int default_device_that_runs(void) {
  int number = -1;
#pragma omp target map(number)
  number = omp_get_device_num();
  return number;
}

static void default_device(void) {
  CASE("default device");
  EXPECT_EQ(default_device_that_runs(), 1);
#pragma omp parallel for num_threads(DEVICES)
  for (int device = 0; device < DEVICES; device++) {
    omp_set_default_device(device);
    EXPECT_EQ(default_device_that_runs(), device);
  }
  EXPECT_EQ(default_device_that_runs(), 1);
}

static void separate_data(void) {
  CASE("separate data");
  int x = 0;
  for (int device = 0; device < DEVICES; device++) {
    EXPECT(!omp_target_is_present(&x, device));
#pragma omp target enter data map(to : x) device(device)
#pragma omp target map(x) device(device)
    x = visits += device;
  }
  for (int device = 0; device < DEVICES; device++) {
#pragma omp target update from(visits) device(device)
#pragma omp target exit data map(from : x) device(device)
    EXPECT(x == 10 + device && visits == x);
  }
}

// Each kernel ends only once it has seen all the others begin.
static void kernels_meet(void) {
  CASE("meeting");
  enum { PATIENCE_S = 30 };
  int *count = omp_calloc(1, sizeof *count, llvm_omp_target_host_mem_alloc), seen[DEVICES] = {0};
  for (int device = 0; device < DEVICES; device++) {
#pragma omp target nowait device(device) is_device_ptr(count) map(seen[device])
    {
      increment(count);
      for (double start = omp_get_wtime();
           seen[device] < DEVICES && omp_get_wtime() - start < PATIENCE_S;)
        seen[device] = __atomic_load_n(count, __ATOMIC_RELAXED);
    }
  }
#pragma omp taskwait
  for (int device = 0; device < DEVICES; device++)
    EXPECT_EQ(seen[device], DEVICES);
  omp_free(count, llvm_omp_target_host_mem_alloc);
}

// The data goes from device to device, and only dependences keep its stages in order.
static void pipeline(void) {
  CASE("pipeline");
  int data[N] = {0}, last = DEVICES - 1;
  omp_depend_t after;
#pragma omp depobj(after) depend(inout : data)
  for (int device = 0; device < DEVICES; device++) {
#pragma omp target enter data map(to : data) device(device)
  }
  for (int device = 0; device < DEVICES; device++) {
    if (device)
      EXPECT_EQ(omp_target_memcpy_async(omp_get_mapped_ptr(data, device),
                                        omp_get_mapped_ptr(data, device - 1), sizeof data, 0, 0,
                                        device, device - 1, 1, &after),
                0);
#pragma omp target teams distribute parallel for nowait depend(depobj : after) device(device)
    for (int i = 0; i < N; i++)
      data[i] = 10 * data[i] + omp_get_device_num() + i;
  }
#pragma omp target update from(data) device(last) depend(in : data)
  for (int i = 0; i < N; i++)
    EXPECT_EQ(data[i], 12 + 111 * i);
#pragma omp depobj(after) destroy
  for (int device = 0; device < DEVICES; device++) {
#pragma omp target exit data map(delete : data) device(device)
  }
}

int main(void) {
  EXPECT_EQ(omp_get_num_devices(), DEVICES);
  default_device();
  separate_data();
  kernels_meet();
  pipeline();
  return verdict();
}
