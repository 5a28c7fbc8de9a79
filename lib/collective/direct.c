// Allreduce, reduce-scatter and allgather. A chunk has one piece for each rank. To reduce it, every
// rank sends each piece straight to its owner, which combines them all in one kernel. To gather it,
// each owner sends its piece to all. A ring would move as many bytes, but in a step and a launch
// for each rank, and would round at each.
#include "pipeline.h"
#include "reduce/arrays.h"
#include "reduce/copy.h"

struct job {
  struct terms terms;
  char *result;
  const char *input;
  // In the long array, which is the one with a piece for each rank:
  size_t bytes, block_bytes; // of the whole, and of a rank's block if it has blocks
};

// The place of a rank's piece in the long array.
struct place {
  size_t offset, bytes;
};

static struct place place_of(const struct chunk *chunk, const struct job *job, int rank) {
  const struct pipeline *pipeline = chunk->pipeline;
  size_t piece = pipeline->piece_bytes;
  size_t block = rank * job->block_bytes;
  size_t offset = job->block_bytes ? block + chunk->index * piece
                                   : chunk->index * pipeline->buffer_bytes + rank * piece;
  return (struct place){
      offset, bytes_from(offset, piece, job->block_bytes ? block + job->block_bytes : job->bytes)};
}

// Where MPI finds or leaves a rank's piece of a long array.
static char *address_of(const struct chunk *chunk, const struct job *job, const char *array,
                        int rank) {
  return chunk->pipeline->is_staged ? chunk->out + rank * chunk->pipeline->piece_bytes
                                    : (char *)array + place_of(chunk, job, rank).offset;
}

// Copies all pieces from the input to the buffer, or from there to the result, in one transfer.
static void copy_pieces(const struct chunk *chunk, const struct job *job, bool is_download) {
  const struct pipeline *pipeline = chunk->pipeline;
  if (!pipeline->is_staged)
    return;
  struct place first = place_of(chunk, job, 0);
  size_t rows = pipeline->group->size;
  struct {
    char *data;
    size_t shape[2];
    int device;
  } array = {(is_download ? (char *)job->input : job->result) + first.offset,
             {rows, job->block_bytes},
             pipeline->device},
    buffer = {chunk->out, {rows, pipeline->piece_bytes}, omp_get_initial_device()},
    to = is_download ? buffer : array, from = is_download ? array : buffer;
  if (job->block_bytes)
    omp_target_memcpy_rect(to.data, from.data, 1, 2, (size_t[]){rows, first.bytes}, (size_t[2]){0},
                           (size_t[2]){0}, to.shape, from.shape, to.device, from.device);
  else
    copy_between(to.data, to.device, from.data, from.device,
                 bytes_from(first.offset, pipeline->buffer_bytes, job->bytes));
}

// Each rank starts with its neighbour, so that they do not all send to the same one at once.
#define FOR_EACH_PEER(peer, group)                                                                 \
  for (int peer = group->rank; (peer = (peer + 1) % group->size) != group->rank;)

static void scatter(struct chunk *chunk, const void *job) {
  const struct group *group = chunk->pipeline->group;
  FOR_EACH_PEER (peer, group)
    start_receive(chunk, chunk->in + peer * chunk->pipeline->piece_bytes,
                  place_of(chunk, job, group->rank).bytes, peer);
  copy_pieces(chunk, job, true);
  FOR_EACH_PEER (peer, group)
    start_send(chunk, address_of(chunk, job, ((const struct job *)job)->input, peer),
               place_of(chunk, job, peer).bytes, peer);
}

static void reduce_to(char *destination, const struct chunk *chunk, const struct job *job) {
  const struct pipeline *pipeline = chunk->pipeline;
  const struct group *group = pipeline->group;
  char **sources = group->arrays + 1;
  group->arrays[0] = destination;
  sources[group->rank] = address_of(chunk, job, job->input, group->rank);
  FOR_EACH_PEER (peer, group)
    sources[peer] = chunk->in + peer * pipeline->piece_bytes;
  __ferry_reduce_copy(group->arrays, 1, group->size, place_of(chunk, job, group->rank).bytes,
                      job->terms.type, job->terms.detail,
                      ferry_reduce_copy_unroll(pipeline->device), pipeline->device);
}

static void gather(struct chunk *chunk, const struct job *job) {
  const struct group *group = chunk->pipeline->group;
  FOR_EACH_PEER (peer, group)
    start_receive(chunk, address_of(chunk, job, job->result, peer),
                  place_of(chunk, job, peer).bytes, peer);
  FOR_EACH_PEER (peer, group)
    start_send(chunk, address_of(chunk, job, job->result, group->rank),
               place_of(chunk, job, group->rank).bytes, peer);
}

static void reduce(struct chunk *chunk, const void *argument) {
  const struct job *job = argument;
  reduce_to(job->result + chunk->index * chunk->pipeline->piece_bytes, chunk, job);
}

static void reduce_and_gather(struct chunk *chunk, const void *argument) {
  const struct job *job = argument;
  reduce_to(address_of(chunk, job, job->result, chunk->pipeline->group->rank), chunk, job);
  gather(chunk, job);
}

static void fetch_and_gather(struct chunk *chunk, const void *argument) {
  const struct job *job = argument;
  const struct pipeline *pipeline = chunk->pipeline;
  int rank = pipeline->group->rank;
  copy_between(address_of(chunk, job, job->result, rank),
               pipeline->is_staged ? omp_get_initial_device() : pipeline->device,
               job->input + chunk->index * pipeline->piece_bytes, pipeline->device,
               place_of(chunk, job, rank).bytes);
  gather(chunk, job);
}

static void deliver(struct chunk *chunk, const void *job) { copy_pieces(chunk, job, false); }

static stage *const stages[][SLOTS + 1] = {[ALLREDUCE] = {scatter, reduce_and_gather, deliver},
                                           [REDUCE_SCATTER] = {scatter, reduce},
                                           [ALLGATHER] = {fetch_and_gather, deliver}};

static enum ferry_status check_blocks(const struct group *group, const void *blocks,
                                      const void *block, struct terms terms, int device) {
  size_t bytes = terms.count * ferry_type_size(terms.type), count;
  if (__builtin_mul_overflow(terms.count, group->size, &count))
    return FERRY_BAD_ARGUMENT;
  return check_array(block, terms.count, terms.type, device)
             ?: check_array(blocks, count, terms.type, device)
                ?: check_overlap(blocks, group->size * bytes, block, bytes, group->rank * bytes);
}

static enum ferry_status run(void *result, const void *input, struct terms terms, MPI_Comm comm,
                             int device) {
  struct group *group;
  enum ferry_status status = __ferry_group_of(comm, &group);
  if (status)
    return status;
  size_t bytes = terms.count * ferry_type_size(terms.type), share = bytes;
  struct job job = {terms, result, input, group->size * bytes, bytes};
  if (terms.routine == ALLREDUCE) {
    job = (struct job){terms, result, input, .bytes = bytes};
    share = divide_up(bytes, group->size);
    status = check_operand(result, input, terms.count, terms.type, device);
  } else {
    status = terms.routine == ALLGATHER ? check_blocks(group, result, input, terms, device)
                                        : check_blocks(group, input, result, terms, device);
  }
  struct pipeline pipeline = {0};
  status = status
               ?: check_reduction(terms.detail)
                  ?: __ferry_pipeline_open(&pipeline, group, share, device);
  if (all_agree(group, &status, terms))
    __ferry_pipeline_run(&pipeline, divide_up(share, pipeline.piece_bytes), stages[terms.routine],
                         &job);
  __ferry_pipeline_close(&pipeline);
  return status;
}

enum ferry_status ferry_allreduce(void *result, const void *input, size_t count,
                                  enum ferry_type type, enum ferry_reduction reduction,
                                  MPI_Comm comm, int device) {
  return run(result, input, (struct terms){ALLREDUCE, type, count, reduction}, comm, device);
}

enum ferry_status ferry_reduce_scatter(void *result, const void *input, size_t count,
                                       enum ferry_type type, enum ferry_reduction reduction,
                                       MPI_Comm comm, int device) {
  return run(result, input, (struct terms){REDUCE_SCATTER, type, count, reduction}, comm, device);
}

enum ferry_status ferry_allgather(void *result, const void *input, size_t count,
                                  enum ferry_type type, MPI_Comm comm, int device) {
  return run(result, input, (struct terms){ALLGATHER, type, .count = count}, comm, device);
}
