// What the libraries that use MPI have in common.
#ifndef FERRY_LIB_COMMUNICATORS_H
#define FERRY_LIB_COMMUNICATORS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

// Their messages go through pinned memory. omp.h does not declare these.
void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *memory, int device);

static inline bool is_mpi_running(void) {
  int has_begun, has_ended;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  return has_begun && !has_ended;
}

static inline bool is_intracommunicator(MPI_Comm comm) {
  int is_inter;
  return comm != MPI_COMM_NULL && MPI_Comm_test_inter(comm, &is_inter) == MPI_SUCCESS && !is_inter;
}

#endif
