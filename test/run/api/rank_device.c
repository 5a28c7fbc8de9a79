// Under a launcher the default device is the rank's on its node, for every thread, task and
// allocator, until the program chooses another.
// REQUIRES: sim, nvptx, O2, mpi
// RUN: %compile
// RUN: env FERRY_SIM_DEVICES=3 mpiexec -n 4 %t | FileCheck %s
// CHECK-DAG: device 0
// CHECK-DAG: device 1
// CHECK-DAG: device 2
// CHECK-DAG: device 0
//
// DEFINE: %{three} = env FERRY_SIM_DEVICES=3
// RUN: %{three} %t 0
// RUN: %{three} SLURM_LOCALID=5 %t 2
// RUN: %{three} SLURM_LOCALID=0 MPI_LOCALRANKID=1 %t 1
// RUN: %{three} SLURM_LOCALID=none %t 0
// RUN: %{three} SLURM_LOCALID=2 OMP_DEFAULT_DEVICE=0 %t 0
// RUN: %{three} SLURM_LOCALID=2 OMP_DEFAULT_DEVICE=1 %t 1
#include "offload.h"

#include <ferry.h>
#include <pthread.h>

static void *find_device(void *found) {
  // The allocator comes first, before anything has asked libomp for the default.
  void *block = omp_alloc(8, llvm_omp_target_device_mem_alloc);
  int *number = found, in_task = -1;
#pragma omp target nowait map(from : in_task)
  in_task = omp_get_device_num();
#pragma omp taskwait
#pragma omp target map(from : number[0])
  *number = omp_get_device_num();
  EXPECT_EQ(in_task, *number);
  EXPECT_EQ(omp_get_default_device(), *number);
  EXPECT_EQ(ferry_check_device_array(block, 8, 1, *number), FERRY_SUCCESS);
  omp_free(block, llvm_omp_target_device_mem_alloc);
  return NULL;
}

int main(int argc, char **argv) {
  int first, other;
  find_device(&first);
  printf("device %d\n", first);
  EXPECT(argc == 1 || first == strtol(argv[1], NULL, 10));
  for (int chosen = 0; chosen < 3; chosen++) {
    omp_set_default_device(chosen);
#pragma omp parallel num_threads(2) private(other)
    {
      find_device(&other);
      EXPECT_EQ(other, chosen);
    }
  }
  pthread_t thread;
  pthread_create(&thread, NULL, find_device, &other);
  pthread_join(thread, NULL);
  EXPECT_EQ(other, first);
  return verdict();
}
