// Making and ending communicators and windows. What goes wrong on one rank is told to all, so that
// none is left waiting.
#include "communicators.h"
#include "server.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

// The gravest of the ranks' statuses, or an error if they differ in `same`.
static enum ferry_status agree(MPI_Comm ranks, enum ferry_status status, uint64_t same) {
  uint64_t most[] = {status, same, ~same};
  if (MPI_Allreduce(MPI_IN_PLACE, most, 3, MPI_UINT64_T, MPI_MAX, ranks) != MPI_SUCCESS)
    return FERRY_MPI_FAILED;
  return most[0]               ? (enum ferry_status)most[0]
         : most[1] == ~most[2] ? FERRY_SUCCESS
                               : FERRY_BAD_ARGUMENT;
}

static enum ferry_status check(const struct ferry_comm *comm) {
  return !comm ? FERRY_NULL_POINTER : !comm->state ? FERRY_BAD_ARGUMENT : FERRY_SUCCESS;
}

static void fence(struct ferry_comm_state *state) {
  uint64_t expected;
  MPI_Reduce_scatter_block(state->sent, &expected, 1, MPI_UINT64_T, MPI_SUM, state->packets.ranks);
  while (state->landed < expected)
    sched_yield();
  MPI_Barrier(state->packets.ranks);
}

enum ferry_status ferry_comm_fence(const struct ferry_comm *comm) {
  if (check(comm) == FERRY_SUCCESS)
    fence(comm->state);
  return check(comm);
}

// --- Windows ---

static void release_window(const struct ferry_comm_state *state, struct window *window) {
  window->number = NO_WINDOW;
  if (window->is_pinned)
    llvm_omp_target_free_host(window->base, state->device);
  window->is_pinned = false;
}

// Every rank picks the same place. It is filled in before the ranks agree, and so before any put.
static enum ferry_status add_window(struct ferry_window *handle, struct ferry_comm_state *state,
                                    struct window wanted, enum ferry_status status) {
  struct window *window = state->windows, *end = window + FERRY_WINDOWS;
  while (window < end && window->number != NO_WINDOW)
    window++;
  if (window == end) {
    release_window(state, &wanted);
    return agree(state->packets.ranks, FERRY_OUT_OF_MEMORY, 0);
  }
  window->is_pinned = wanted.is_pinned;
  window->base = wanted.base;
  uint32_t round = 1 + state->windows_made++ % (UINT32_MAX / FERRY_WINDOWS);
  window->number = round * FERRY_WINDOWS + (window - state->windows);
  status = agree(state->packets.ranks, handle ? status : FERRY_NULL_POINTER, wanted.bytes);
  if (status == FERRY_SUCCESS && handle)
    *handle = (struct ferry_window){wanted.base, wanted.bytes, state->service, window->number};
  else
    release_window(state, window);
  return status;
}

enum ferry_status ferry_window_allocate(struct ferry_window *window, const struct ferry_comm *comm,
                                        size_t bytes) {
  if (check(comm) != FERRY_SUCCESS)
    return check(comm);
  char *base = llvm_omp_target_alloc_host(bytes, comm->state->device);
  if (base)
    memset(base, 0, bytes);
  return add_window(window, comm->state,
                    (struct window){.is_pinned = true, .base = base, .bytes = bytes},
                    base || !bytes ? FERRY_SUCCESS : FERRY_OUT_OF_MEMORY);
}

// An AMD GPU's own memory is coherent with copies only between kernels.
enum ferry_status ferry_window_create(struct ferry_window *window, const struct ferry_comm *comm,
                                      void *array, size_t bytes) {
  if (check(comm) != FERRY_SUCCESS)
    return check(comm);
  int device = comm->state->device;
  return add_window(window, comm->state, (struct window){.base = array, .bytes = bytes},
                    strncmp(ferry_device_target(device), "gfx", 3) == 0
                        ? FERRY_UNSUPPORTED
                        : ferry_check_device_array(array, bytes, 1, device));
}

enum ferry_status ferry_window_free(struct ferry_window *handle, const struct ferry_comm *comm) {
  if (check(comm) != FERRY_SUCCESS)
    return check(comm);
  struct ferry_comm_state *state = comm->state;
  uint32_t number = handle ? handle->number : NO_WINDOW;
  struct window *window = &state->windows[number % FERRY_WINDOWS];
  bool is_open = handle && handle->service == state->service && window->number == number;
  enum ferry_status status = agree(state->packets.ranks,
                                   is_open  ? FERRY_SUCCESS
                                   : handle ? FERRY_BAD_ARGUMENT
                                            : FERRY_NULL_POINTER,
                                   number);
  if (status != FERRY_SUCCESS || !is_open)
    return status;
  fence(state);
  release_window(state, window);
  *handle = (struct ferry_window){0};
  return FERRY_SUCCESS;
}

// --- Communicators ---

static void free_state(struct ferry_comm_state *state) {
  if (state->pinned)
    llvm_omp_target_free_host(state->pinned, state->device);
  free(state->packets.sent);
  free(state->sent);
  free(state);
}

static struct ferry_comm_state *new_state(int ranks, int device) {
  struct ferry_comm_state *state = calloc(1, sizeof *state);
  if (!state)
    return NULL;
  state->device = device;
  state->pinned = llvm_omp_target_alloc_host(sizeof *state->pinned, device);
  state->sent = calloc(ranks, sizeof *state->sent);
  state->packets = (struct packets){.deliver = ferry_comm_deliver,
                                    .context = state,
                                    .sent = calloc(ranks, sizeof *state->packets.sent)};
  if (!state->pinned || !state->sent || !state->packets.sent) {
    free_state(state);
    return NULL;
  }
  memset(state->pinned, 0, offsetof(struct pinned, packets));
  state->packets.memory = state->pinned->packets;
  return state;
}

// MPI_Finalize deletes the attributes of MPI_COMM_SELF while MPI still works.
static int end_state(MPI_Comm self, int key, void *value, void *unused) {
  (void)self, (void)key, (void)unused;
  struct ferry_comm_state *state = value;
  fence(state);
  ferry_close_service(state->service, state->device);
  ferry_packets_stop(&state->packets);
  MPI_Comm_free(&state->packets.ranks);
  for (int i = 0; i < FERRY_WINDOWS; i++)
    release_window(state, &state->windows[i]);
  free_state(state);
  return MPI_SUCCESS;
}

static enum ferry_status check_mpi(MPI_Comm ranks) {
  if (!is_mpi_running())
    return FERRY_MPI_NOT_READY;
  if (!is_intracommunicator(ranks))
    return FERRY_BAD_ARGUMENT;
  int level;
  MPI_Query_thread(&level);
  return agree(ranks, level == MPI_THREAD_MULTIPLE ? FERRY_SUCCESS : FERRY_MPI_NOT_READY, 0);
}

enum ferry_status ferry_comm_create(struct ferry_comm *comm, MPI_Comm ranks, int device) {
  enum ferry_status status = check_mpi(ranks);
  if (status != FERRY_SUCCESS)
    return status;
  int rank, size;
  MPI_Comm_rank(ranks, &rank);
  MPI_Comm_size(ranks, &size);
  struct ferry_comm_state *state = NULL;
  status = agree(ranks,
                 !comm                                           ? FERRY_NULL_POINTER
                 : device < 0 || device >= omp_get_num_devices() ? FERRY_BAD_DEVICE
                 : !(state = new_state(size, device))            ? FERRY_OUT_OF_MEMORY
                                                                 : FERRY_SUCCESS,
                 0);
  if (!state)
    return status;
  if (status != FERRY_SUCCESS || MPI_Comm_dup(ranks, &state->packets.ranks) != MPI_SUCCESS) {
    free_state(state);
    return status ?: FERRY_MPI_FAILED;
  }
  // The proxy thread has nobody to return an error to.
  MPI_Comm_set_errhandler(state->packets.ranks, MPI_ERRORS_ARE_FATAL);
  ferry_packets_start(&state->packets);
  ferry_open_service(&(struct ferry_server){ferry_comm_serve, ferry_comm_progress, state},
                     &state->service, device);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_state, &state->finalizer, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, state->finalizer, state);
  *comm = (struct ferry_comm){
      rank, size, state->service, state->pinned->signals, state->pinned->counters, state};
  return FERRY_SUCCESS;
}

enum ferry_status ferry_comm_destroy(struct ferry_comm *comm) {
  if (check(comm) != FERRY_SUCCESS)
    return check(comm);
  if (is_mpi_running()) {
    int finalizer = comm->state->finalizer;
    MPI_Comm_delete_attr(MPI_COMM_SELF, finalizer);
    MPI_Comm_free_keyval(&finalizer);
  }
  *comm = (struct ferry_comm){0};
  return FERRY_SUCCESS;
}
