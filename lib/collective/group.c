#include "group.h"
#include "communicators.h"

#include <pthread.h>
#include <stdlib.h>

// Chunks of 8 MiB. Longer ones spread each chunk's launches and messages over more bytes; shorter
// ones overlap copies with messages sooner, and take less time to pin.
enum { DEFAULT_STAGING_BYTES = BUFFERS << 23 };

static void unpin(struct group *group) {
  llvm_omp_target_free_host(group->pinned, group->pinned_device);
  group->pinned = NULL;
  group->pinned_bytes = 0;
}

char *__ferry_group_pin(struct group *group, size_t bytes, int device) {
  if (bytes <= group->pinned_bytes && device == group->pinned_device)
    return group->pinned;
  // Pinning is slow, so a program whose arrays grow should not do it in every call.
  bytes = MIN(MAX(bytes, 2 * group->pinned_bytes), group->transport.staging_bytes);
  unpin(group);
  group->pinned = llvm_omp_target_alloc_host(bytes, device);
  group->pinned_bytes = group->pinned ? bytes : 0;
  group->pinned_device = device;
  return group->pinned;
}

enum ferry_status __ferry_group_vote(struct group *group, enum ferry_status own,
                                     struct terms terms) {
  enum { TYPE, ROUTINE, COUNT, DETAIL, TERMS };
  // A bit differs if it is set on some rank and clear on some other.
  struct {
    uint64_t statuses, set[TERMS], clear[TERMS];
  } votes = {1u << own, .set = {terms.type, terms.routine, terms.count, terms.detail}};
  for (int i = 0; i < TERMS; i++)
    votes.clear[i] = ~votes.set[i];
  MPI_Allreduce(MPI_IN_PLACE, &votes, sizeof votes / sizeof(uint64_t), MPI_UINT64_T, MPI_BOR,
                group->comm);
  uint64_t errors = votes.statuses & ~(1u << FERRY_SUCCESS);
  if (errors)
    return __builtin_ctzll(errors);
  for (int i = TERMS; i--;)
    if (votes.set[i] & votes.clear[i])
      return i == TYPE ? FERRY_BAD_TYPE : FERRY_BAD_ARGUMENT;
  return FERRY_SUCCESS;
}

// --- A group is an attribute of its communicator, and ends with it ---

static int key = MPI_KEYVAL_INVALID;

static int destroy(MPI_Comm comm, int keyval, void *attribute, void *state) {
  (void)comm, (void)keyval, (void)state;
  struct group *group = attribute;
  unpin(group);
  int code = MPI_Comm_free(&group->comm);
  free(group);
  return code;
}

static void make_key(void) { MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, destroy, &key, NULL); }

static enum ferry_status create(MPI_Comm comm, struct group **result) {
  struct group new = {.transport.staging_bytes = DEFAULT_STAGING_BYTES};
  if (MPI_Comm_dup(comm, &new.comm) != MPI_SUCCESS)
    return FERRY_MPI_FAILED;
  MPI_Comm_set_errhandler(new.comm, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(new.comm, &new.rank);
  MPI_Comm_size(new.comm, &new.size);

  size_t size = new.size;
  struct group *group =
      malloc(sizeof new + (size + 1) * sizeof(char *) + size * 2 * SLOTS * sizeof(MPI_Request));
  enum ferry_status status = group ? FERRY_SUCCESS : FERRY_OUT_OF_MEMORY;
  if (!all_agree(&new, &status, (struct terms){0})) {
    MPI_Comm_free(&new.comm);
    free(group);
    return status;
  }
  new.arrays = (char **)(group + 1);
  new.requests = (MPI_Request *)(new.arrays + size + 1);
  *group = new;
  MPI_Comm_set_attr(comm, key, *result = group);
  return FERRY_SUCCESS;
}

enum ferry_status __ferry_group_of(MPI_Comm comm, struct group **group) {
  if (!is_mpi_running())
    return FERRY_MPI_FAILED;
  if (!is_intracommunicator(comm))
    return FERRY_BAD_ARGUMENT;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  int is_found;
  if (MPI_Comm_get_attr(comm, key, (void *)group, &is_found) != MPI_SUCCESS)
    return FERRY_MPI_FAILED;
  return is_found ? FERRY_SUCCESS : create(comm, group);
}

enum ferry_status ferry_set_transport(struct ferry_transport transport, MPI_Comm comm) {
  struct group *group;
  enum ferry_status status = __ferry_group_of(comm, &group);
  if (status)
    return status;
  transport.staging_bytes = transport.staging_bytes ?: DEFAULT_STAGING_BYTES;
  bool has_room = transport.staging_bytes / BUFFERS / group->size >= PACK_BYTES;
  status = has_room ? FERRY_SUCCESS : FERRY_BAD_ARGUMENT;
  if (all_agree(group, &status, (struct terms){SET_TRANSPORT, .count = transport.staging_bytes})) {
    unpin(group);
    group->transport = transport;
  }
  return status;
}
