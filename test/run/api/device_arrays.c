// ferry_check_device_array tells memory that kernels can use from all other.
// RUN: %compile && %t
#include "offload.h"

#include <ferry.h>
#include <string.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);

enum { N = 1024 };

#pragma omp begin declare target
double resident[N];
#pragma omp end declare target

static enum ferry_status check(const void *array, size_t count) {
  return ferry_check_device_array(array, count, sizeof(double), 0);
}

int main(void) {
  static double mapped[N];
  double *block = omp_target_alloc(sizeof mapped, 0);
  double *pinned = llvm_omp_target_alloc_host(sizeof mapped, 0);
#pragma omp target enter data map(alloc : mapped)
  double *on_device = omp_get_mapped_ptr(mapped, 0);
  bool is_in_place = on_device == mapped;

  EXPECT_EQ(check(block, N), FERRY_SUCCESS);
  EXPECT_EQ(check(block + N - 1, 1), FERRY_SUCCESS);
  EXPECT_EQ(check(block + 1, N), FERRY_NOT_DEVICE_MEMORY);
  EXPECT_EQ(check(pinned, N), FERRY_SUCCESS);
  EXPECT_EQ(check(on_device, N), FERRY_SUCCESS);
  EXPECT_EQ(check(omp_get_mapped_ptr(resident, 0), N), FERRY_SUCCESS);
  EXPECT_EQ(check(mapped, N), is_in_place ? FERRY_SUCCESS : FERRY_NOT_DEVICE_MEMORY);

  EXPECT_EQ(check(NULL, 0), FERRY_SUCCESS);
  EXPECT_EQ(check(NULL, 1), FERRY_NULL_POINTER);
  EXPECT_EQ(check(block, SIZE_MAX / 2), FERRY_BAD_ARGUMENT);
  EXPECT_EQ(ferry_check_device_array(block, 1, 1, omp_get_num_devices() + 1), FERRY_BAD_DEVICE);
  EXPECT_EQ(ferry_check_device_array(mapped, N, 8, omp_get_initial_device()), FERRY_SUCCESS);
  EXPECT(strstr(ferry_status_text(FERRY_NULL_POINTER), "null"));

  EXPECT(ferry_device_processors(0) > 0);
  EXPECT(*ferry_device_target(0));
  EXPECT(!ferry_device_target(omp_get_num_devices() + 1));
#pragma omp target exit data map(delete : mapped)
  llvm_omp_target_free_host(pinned, 0);
  omp_target_free(block, 0);
  return verdict();
}
