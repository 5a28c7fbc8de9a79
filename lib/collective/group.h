// What a rank keeps for a communicator, and how the ranks agree that a call can go ahead.
//
// A call checks its arguments and gets all its memory first, and then asks for agreement. From
// there on nothing can fail but MPI or the device, and either ends the job. So no rank ever waits
// for one that has returned.
#ifndef FERRY_COLLECTIVE_GROUP_H
#define FERRY_COLLECTIVE_GROUP_H

#include "reduce/pack.h"

#include <ferry/collective.h>
#include <omp.h>

// Chunks under way at once. Each has a buffer to send from and one to receive in.
enum { SLOTS = 3, BUFFERS = 2 * SLOTS };

struct group {
  MPI_Comm comm; // a duplicate, whose messages cannot meet the program's
  int rank, size;
  struct ferry_transport transport;

  char *pinned;
  size_t pinned_bytes;
  int pinned_device;

  char **arrays;         // room for a destination, and a source from each rank
  MPI_Request *requests; // two for each slot and rank
};

// Collective the first time. Only a wrong communicator fails on some ranks and not on others.
enum ferry_status __ferry_group_of(MPI_Comm comm, struct group **group);

// NULL if there is no memory. It lasts until the next call.
char *__ferry_group_pin(struct group *, size_t bytes, int device);

// What must be the same on all ranks.
struct terms {
  enum { SET_TRANSPORT, ALLREDUCE, REDUCE_SCATTER, ALLGATHER, ADASUM } routine;
  enum ferry_type type;
  size_t count;
  uint64_t detail;
};

// The lowest error that any rank has, else one for terms that differ.
enum ferry_status __ferry_group_vote(struct group *, enum ferry_status own, struct terms);

// Whether the call can go ahead. The rank's own status becomes that of all.
static inline bool all_agree(struct group *group, enum ferry_status *status, struct terms terms) {
  bool is_ready = !*status;
  *status = __ferry_group_vote(group, *status, terms);
  return is_ready && !*status;
}

#endif
