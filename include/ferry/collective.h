// Collectives on device arrays of half, bfloat16, float or double, across the ranks of an MPI
// communicator. Link with -lferry-collective, which holds libferry-reduce too, and with MPI.
// docs/collectives.md has the details.
//
// Every rank makes the same calls in the same order, with the same arguments but for the arrays and
// the device. If any rank's are wrong, all ranks return the same error and nothing is written.
#ifndef FERRY_COLLECTIVE_H
#define FERRY_COLLECTIVE_H

#include <ferry/reduce.h>
#include <mpi.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Combines the ranks' inputs in the order of the ranks. `result` may be `input`.
enum ferry_status ferry_allreduce(void *result, const void *input, size_t count,
                                  enum ferry_type type, enum ferry_reduction reduction,
                                  MPI_Comm comm, int device);

// Likewise, but an input has a block of `count` elements for each rank, which gets only that one.
// `result` may be the rank's own block of `input`.
enum ferry_status ferry_reduce_scatter(void *result, const void *input, size_t count,
                                       enum ferry_type type, enum ferry_reduction reduction,
                                       MPI_Comm comm, int device);

// The result has a block of `count` elements from each rank. `input` may be the rank's own block.
enum ferry_status ferry_allgather(void *result, const void *input, size_t count,
                                  enum ferry_type type, MPI_Comm comm, int device);

// Joins the ranks' inputs in a tree of ferry_adasum_pair. `result` may be `input`.
enum ferry_status ferry_adasum(void *result, const void *input, const size_t *lengths,
                               size_t layers, enum ferry_type type, MPI_Comm comm, int device);

struct ferry_transport {
  // The most pinned memory that a rank keeps for the communicator: the same on all ranks, and at
  // least 96 bytes for each. 0 stands for 48 MiB.
  size_t staging_bytes;
  // Whether this rank's MPI takes device pointers. If it does not, saying so crashes it.
  bool is_gpu_aware;
};

// For later collectives on the communicator. It is a collective itself.
enum ferry_status ferry_set_transport(struct ferry_transport transport, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
