// Allocators in clauses and directives of device code, and LLVM's own allocation routines.
// RUN: %compile && %t
#include "offload.h"

// omp.h does not declare these.
void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void *llvm_omp_target_alloc_device(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);
void llvm_omp_target_free_shared(void *memory, int device);
void llvm_omp_target_free_device(void *memory, int device);

enum { THREADS = 40 };

#define PRIVATE_IN(allocator)                                                                      \
  do {                                                                                             \
    CASE(#allocator);                                                                              \
    int seen[THREADS] = {0}, own = 100;                                                            \
    OMP(target uses_allocators(allocator) map(seen))                                               \
    OMP(parallel for num_threads(THREADS) firstprivate(own) allocate(allocator : own))             \
    for (int i = 0; i < THREADS; i++) {                                                            \
      int *block = omp_alloc(sizeof *block, allocator);                                            \
      *block = own += i;                                                                           \
      seen[i] = *block;                                                                            \
      own -= i;                                                                                    \
      omp_free(block, allocator);                                                                  \
    }                                                                                              \
    for (int i = 0; i < THREADS; i++)                                                              \
      EXPECT_EQ(seen[i], 100 + i);                                                                 \
  } while (0)

static void shared_by_a_team(void) {
  CASE("allocate directive");
  int sums[3] = {0};
#pragma omp target teams num_teams(3) uses_allocators(omp_pteam_mem_alloc) map(sums)
  {
    int parts[THREADS];
#pragma omp allocate(parts) allocator(omp_pteam_mem_alloc)
#pragma omp parallel for
    for (int i = 0; i < THREADS; i++)
      parts[i] = omp_get_team_num() + 1;
    int sum = 0;
    for (int i = 0; i < THREADS; i++)
      sum += parts[i];
    sums[omp_get_team_num()] = sum;
  }
  for (int team = 0; team < COUNT(sums); team++)
    EXPECT_EQ(sums[team], (team + 1) * THREADS);
}

static void llvm_routines(void) {
  CASE("LLVM's routines");
  int *pinned = llvm_omp_target_alloc_host(sizeof(int), 0);
  int *managed = llvm_omp_target_alloc_shared(sizeof(int), 0);
  int *resident = llvm_omp_target_alloc_device(sizeof(int), 0);
  *pinned = 20;
#pragma omp target is_device_ptr(pinned, resident)
  *resident = *pinned + 1;
#pragma omp target is_device_ptr(managed, resident)
  *managed = *resident * 2;
  EXPECT_EQ(*managed, 42);
  llvm_omp_target_free_host(pinned, 0);
  llvm_omp_target_free_shared(managed, 0);
  llvm_omp_target_free_device(resident, 0);
}

int main(void) {
  PRIVATE_IN(omp_default_mem_alloc);
  PRIVATE_IN(omp_high_bw_mem_alloc);
  PRIVATE_IN(omp_large_cap_mem_alloc);
  PRIVATE_IN(omp_low_lat_mem_alloc);
  PRIVATE_IN(omp_thread_mem_alloc);
  shared_by_a_team();
  llvm_routines();
  return verdict();
}
