// Adasum across ranks, by halving the vector and doubling the distance.
//
// A power of two of the ranks are members of the tree. For each rank beyond that number, two
// neighbours first join their vectors on the even one, and the odd one just waits for the result.
//
// At distance d, a member and the one whose number differs by d hold the same span of two vectors.
// They swap halves, and each joins its half. The products of a layer come from all the 2d members
// over which the two vectors are spread. In the end each member has its own span of the result,
// and they swap spans back in the reverse order. So every element is computed just once.
#include "pipeline.h"
#include "reduce/adasum.h"
#include "reduce/arrays.h"

#include <limits.h>
#include <stdlib.h>

enum { DOUBLES_PER_LAYER = sizeof(struct dots) / sizeof(double) };

struct tree {
  struct pipeline pipeline;
  struct adasum adasum;
  char *result, *received; // the second has room for the longest span that this rank joins
  struct dots *received_dots;
  int members, spare; // the ranks in the tree, and the rest
  int member, distance;
};

static int rank_of(const struct tree *tree, int member) {
  return member + MIN(member, tree->spare);
}

static size_t length(struct span span) { return span.end - span.begin; }

// --- Swapping with one rank ---

struct swap {
  const char *sent;
  size_t sent_bytes;
  char *received;
  size_t received_bytes;
  int rank;
};

static void start_swap(struct chunk *chunk, const void *job) {
  const struct swap *swap = job;
  const struct pipeline *pipeline = chunk->pipeline;
  size_t most = pipeline->buffer_bytes, offset = chunk->index * most;
  size_t bytes = bytes_from(offset, most, swap->sent_bytes);
  start_receive(chunk, pipeline->is_staged ? chunk->in : swap->received + offset,
                bytes_from(offset, most, swap->received_bytes), swap->rank);
  if (pipeline->is_staged)
    copy_between(chunk->out, omp_get_initial_device(), swap->sent + offset, pipeline->device,
                 bytes);
  start_send(chunk, pipeline->is_staged ? chunk->out : swap->sent + offset, bytes, swap->rank);
}

static void end_swap(struct chunk *chunk, const void *job) {
  const struct swap *swap = job;
  const struct pipeline *pipeline = chunk->pipeline;
  size_t most = pipeline->buffer_bytes, offset = chunk->index * most;
  if (pipeline->is_staged)
    copy_between(swap->received + offset, pipeline->device, chunk->in, omp_get_initial_device(),
                 bytes_from(offset, most, swap->received_bytes));
}

static void swap(const struct tree *tree, struct swap job) {
  size_t chunks = divide_up(MAX(job.sent_bytes, job.received_bytes), tree->pipeline.buffer_bytes);
  __ferry_pipeline_run(&tree->pipeline, chunks, (stage *[]){start_swap, end_swap, NULL}, &job);
}

// --- The tree ---

// Addition commutes, so all of the members get the same bits.
static void add_up_members(void *context, struct dots *dots) {
  const struct tree *tree = context;
  int count = (int)tree->adasum.layers * DOUBLES_PER_LAYER;
  for (int distance = 1; distance <= tree->distance; distance *= 2) {
    int rank = rank_of(tree, tree->member ^ distance);
    MPI_Sendrecv(dots, count, MPI_DOUBLE, rank, 0, tree->received_dots, count, MPI_DOUBLE, rank, 0,
                 tree->pipeline.group->comm, MPI_STATUS_IGNORE);
    for (size_t i = 0; i < tree->adasum.layers; i++)
      add_dots(&dots[i], tree->received_dots[i]);
  }
}

// Spans start on packs. The lower half is never the shorter one.
static size_t lower_half(size_t bytes) {
  return MIN(divide_up(bytes, 2 * PACK_BYTES) * PACK_BYTES, bytes);
}

// Leaves the span of the result as it is after all levels from `distance` on.
static void climb(struct tree *tree, const char *own, struct span span, int distance) {
  if (distance == tree->members) {
    copy_between(tree->result + span.begin, tree->adasum.device, own + span.begin,
                 tree->adasum.device, length(span));
    return;
  }
  bool is_upper = tree->member & distance;
  int rank = rank_of(tree, tree->member ^ distance);
  ptrdiff_t middle = span.begin + lower_half(length(span));
  struct span lower = {span.begin, middle}, upper = {middle, span.end};
  struct span kept = is_upper ? upper : lower, given = is_upper ? lower : upper;

  swap(tree, (struct swap){own + given.begin, length(given), tree->received, length(kept), rank});
  const char *other = (const char *)((uintptr_t)tree->received - kept.begin);
  tree->distance = distance;
  __ferry_adasum_step(&tree->adasum, tree->result, is_upper ? other : own, is_upper ? own : other,
                      kept);
  climb(tree, tree->result, kept, 2 * distance);
  swap(tree, (struct swap){tree->result + kept.begin, length(kept), tree->result + given.begin,
                           length(given), rank});
}

static void join_all(struct tree *tree, const char *input, size_t bytes) {
  int rank = tree->pipeline.group->rank;
  bool is_paired = rank < 2 * tree->spare;
  char *result = tree->result;
  if (is_paired && rank % 2) {
    swap(tree, (struct swap){input, bytes, result, 0, rank - 1});
    swap(tree, (struct swap){input, 0, result, bytes, rank - 1});
    return;
  }
  if (is_paired) {
    swap(tree, (struct swap){input, 0, tree->received, bytes, rank + 1});
    __ferry_adasum_step(&tree->adasum, result, input, tree->received, (struct span){0, bytes});
  }
  tree->member = is_paired ? rank / 2 : rank - tree->spare;
  tree->adasum.complete = add_up_members;
  tree->adasum.context = tree;
  climb(tree, is_paired ? result : input, (struct span){0, bytes}, 1);
  if (is_paired)
    swap(tree, (struct swap){result, bytes, result, 0, rank + 1});
}

static enum ferry_status reserve(struct tree *tree, const struct group *group, size_t bytes) {
  size_t longest = group->rank >= 2 * tree->spare ? lower_half(bytes) : group->rank % 2 ? 0 : bytes;
  tree->received = omp_target_alloc(MAX(longest, 1), tree->adasum.device);
  tree->received_dots = calloc(tree->adasum.layers + 1, sizeof *tree->received_dots);
  return tree->received && tree->received_dots ? FERRY_SUCCESS : FERRY_OUT_OF_MEMORY;
}

// Lists that differ get the same number only by a chance of about 2^-64.
static uint64_t fingerprint(const size_t *lengths, size_t layers) {
  uint64_t hash = layers;
  for (size_t i = 0; i < layers; i++) {
    hash = (hash * 0x9e3779b97f4a7c15u + lengths[i]) * 0xd6e8feb86659fd93u;
    hash ^= hash >> 32;
  }
  return hash;
}

enum ferry_status ferry_adasum(void *result, const void *input, const size_t *lengths,
                               size_t layers, enum ferry_type type, MPI_Comm comm, int device) {
  struct group *group;
  enum ferry_status status = __ferry_group_of(comm, &group);
  if (status)
    return status;
  int members = 1 << (31 - __builtin_clz(group->size));
  struct tree tree = {.result = result, .members = members, .spare = group->size - members};
  struct terms terms = {ADASUM, .type = type};
  status = layers > INT_MAX / DOUBLES_PER_LAYER ? FERRY_BAD_ARGUMENT
                                                : add_lengths(lengths, layers, &terms.count);
  size_t bytes = terms.count * ferry_type_size(type);
  status = status ?: check_operand(result, input, terms.count, type, device);
  status = status ?: __ferry_adasum_open(&tree.adasum, lengths, layers, type, device);
  status = status ?: reserve(&tree, group, bytes);
  status =
      status ?: __ferry_pipeline_open(&tree.pipeline, group, divide_up(bytes, group->size), device);
  terms.detail = status ? 0 : fingerprint(lengths, layers);

  if (all_agree(group, &status, terms))
    join_all(&tree, input, bytes);
  __ferry_pipeline_close(&tree.pipeline);
  __ferry_adasum_close(&tree.adasum);
  omp_target_free(tree.received, device);
  free(tree.received_dots);
  return status;
}
