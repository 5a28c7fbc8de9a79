// A copy is cut into chunks, which take turns in the slots of the ring, and a chunk into pieces.
// Only the calling thread talks to the back end: it sends chunks in order, each followed by its
// slot's flag. Any thread of the crew may move a piece between the ring and the program's memory.
//
//   upload     move a chunk's pieces, send it; the slot is free once it has arrived
//   download   send a chunk, move its pieces once it has arrived; then the slot is free
#include "pipeline.h"
#include "device.h"
#include "report.h"
#include "support/copying.h"
#include "transfer.h"

#include <string.h>

// The ring is the queue's staging buffer, and as many borrowed ones as there are to be had. A
// shorter one is still in the cores' caches when the device comes round to it, which halves the
// speed of the bus. A device lends enough for two rings.
enum { MOST_BUFFERS = 16, SHARED_BUFFERS = 32, MOST_SLOTS = STAGING_FLAGS };

// Pinning a buffer takes as long as copying this much, so a program that copies little pins little.
#define BYTES_PER_NEW_BUFFER (16 * MIB)

// Larger chunks mean fewer calls to the driver, and a longer wait for the first and the last.
#define SMALLEST_CHUNK (128 * KIB)
enum { FEWEST_CHUNKS = 4, PIECES_PER_CHUNK = 8 };

// A helper that is awake pays for itself with this much to do. Waking one pays only with this much
// in one copy, or in a burst of copies just before.
#define BYTES_PER_THREAD (64 * KIB)
#define BYTES_PER_BURST MIB

// A smaller download may still be in the cache when the program reads it. A larger one is quicker
// past the cache.
#define LARGEST_CACHED (16 * MIB)

// A wait this long is for something else: a fault, a kernel, or a helper that has lost its core.
enum { STALL_NS = 200 * 1000, STALL_SLEEP_NS = 20 * 1000 };

_Static_assert(MOST_SLOTS >= MOST_BUFFERS && MOST_SLOTS >= STAGING_BYTES / SMALLEST_CHUNK,
               "every slot has a flag");
_Static_assert((int)FERRY_QUEUES <= (int)CREW_POSTS, "each queue has a post");

struct pipeline {
  struct queue *queue;
  enum direction direction;
  char *device;
  size_t size;
  struct host_side host;
  bool has_helpers;

  char *buffers[MOST_BUFFERS];
  size_t buffer_count;
  size_t chunk_bytes, piece_bytes, chunks, slots;
  uint32_t *flags;
  backend_stream *streams[2]; // for even and odd chunks

  _Alignas(64) size_t sent, arrived, moved; // chunks
  _Alignas(64) _Atomic size_t moved_bytes[MOST_SLOTS];
};

void pipelines_init(struct pipelines *pipelines) {
  *pipelines = (struct pipelines){.lock = PTHREAD_MUTEX_INITIALIZER};
  crew_init(&pipelines->crew);
}

// --- The ring ---

static bool is_long(const struct pipeline *pipeline) { return pipeline->size > STAGING_BYTES; }

// A short upload stays in the queue's own buffer and stream, and may arrive when it will.
static bool needs_flags(const struct pipeline *pipeline) {
  return is_long(pipeline) || pipeline->direction == DEVICE_TO_HOST;
}

static char *borrow_buffer(struct device *device) {
  struct pipelines *shared = &device->pipelines;
  if (shared->spare_buffers.count)
    return shared->spare_buffers.at[--shared->spare_buffers.count];
  void *buffer;
  if (shared->buffer_count >= MIN(shared->bytes_copied / BYTES_PER_NEW_BUFFER, SHARED_BUFFERS) ||
      device->backend->allocate(device->context, MEMORY_PINNED, STAGING_BYTES, &buffer).code !=
          STATUS_OK)
    return NULL;
  shared->buffer_count++;
  return buffer;
}

// One thread is too slow to need more than the queue's buffer.
static void build_ring(struct pipeline *pipeline) {
  struct device *device = pipeline->queue->device;
  struct pipelines *shared = &device->pipelines;
  pipeline->buffers[0] =
      queue_stage(pipeline->queue, pipeline->direction, MIN(pipeline->size, STAGING_BYTES));
  size_t count = 1, wanted = MIN(divide_up(pipeline->size, STAGING_BYTES),
                                 pipeline->has_helpers ? MOST_BUFFERS : 1);
  pthread_mutex_lock(&shared->lock);
  shared->bytes_copied += pipeline->size;
  while (count < wanted && (pipeline->buffers[count] = borrow_buffer(device)))
    count++;
  pthread_mutex_unlock(&shared->lock);
  pipeline->buffer_count = count;
  pipeline->flags = (uint32_t *)(pipeline->queue->staging + STAGING_BYTES);

  size_t chunk = power_of_two_from(MIN(pipeline->size, count * STAGING_BYTES) / FEWEST_CHUNKS);
  pipeline->chunk_bytes = MIN(MAX(chunk, SMALLEST_CHUNK), STAGING_BYTES);
  pipeline->piece_bytes = pipeline->chunk_bytes / (pipeline->has_helpers ? PIECES_PER_CHUNK : 1);
  pipeline->chunks = divide_up(pipeline->size, pipeline->chunk_bytes);
  pipeline->slots = count * STAGING_BYTES / pipeline->chunk_bytes;
}

// The bus idles for some microseconds between two copies of one stream, so a long copy uses two.
static void choose_streams(struct pipeline *pipeline) {
  struct queue *queue = pipeline->queue;
  struct device *device = queue->device;
  pipeline->streams[0] = pipeline->streams[1] = queue->stream;
  if (!is_long(pipeline))
    return;
  backend_stream **second = &device->pipelines.second_streams[queue->index];
  if (!*second)
    require(device->backend->create_stream(device->context, second), "create a stream");
  pipeline->streams[1] = *second;
  queue_wait(queue);
}

static void return_buffers(struct pipeline *pipeline) {
  struct pipelines *shared = &pipeline->queue->device->pipelines;
  pthread_mutex_lock(&shared->lock);
  for (size_t i = 1; i < pipeline->buffer_count; i++)
    PUSH(shared->spare_buffers, pipeline->buffers[i]);
  pthread_mutex_unlock(&shared->lock);
}

static char *staged_at(const struct pipeline *pipeline, size_t offset) {
  size_t place = offset % (pipeline->slots * pipeline->chunk_bytes);
  return pipeline->buffers[place / STAGING_BYTES] + place % STAGING_BYTES;
}

// --- The two stages ---

static size_t length_of(const struct pipeline *pipeline, size_t chunk) {
  return MIN(pipeline->chunk_bytes, pipeline->size - chunk * pipeline->chunk_bytes);
}

// The device reads memory much faster than it reads the cache of a core.
static void move_piece(void *job, size_t piece) {
  struct pipeline *pipeline = job;
  size_t offset = piece * pipeline->piece_bytes;
  size_t size = MIN(pipeline->piece_bytes, pipeline->size - offset);
  struct host_side host = pipeline->host;
  char *staged = staged_at(pipeline, offset);
  if (!host.bytes)
    host.move(host.state, offset, staged, size);
  else if (pipeline->direction == HOST_TO_DEVICE)
    copy_past_cache(staged, host.bytes + offset, size);
  else if (pipeline->size > LARGEST_CACHED)
    copy_past_cache(host.bytes + offset, staged, size);
  else
    memcpy(host.bytes + offset, staged, size);
  pipeline->moved_bytes[offset / pipeline->chunk_bytes % pipeline->slots] += size;
}

static void send_chunk(struct pipeline *pipeline) {
  struct queue *queue = pipeline->queue;
  size_t chunk = pipeline->sent++, offset = chunk * pipeline->chunk_bytes;
  char *device = pipeline->device + offset, *staged = staged_at(pipeline, offset);
  bool is_upload = pipeline->direction == HOST_TO_DEVICE;
  const struct backend *backend = queue->device->backend;
  backend_context *context = queue->device->context;
  backend_stream *stream = pipeline->streams[chunk % 2];
  uint32_t *flag = &pipeline->flags[chunk % pipeline->slots];
  *flag = !needs_flags(pipeline);
  queue_check(queue,
              backend->copy(context, stream, pipeline->direction, is_upload ? device : staged,
                            is_upload ? staged : device, length_of(pipeline, chunk)));
  if (needs_flags(pipeline))
    queue_check(queue, backend->signal(context, stream, flag, 1));
}

static void take_stock(struct pipeline *pipeline) {
  queue_advance(pipeline->queue, pipeline->streams[pipeline->arrived % 2]);
  while (pipeline->arrived < pipeline->sent &&
         __atomic_load_n(&pipeline->flags[pipeline->arrived % pipeline->slots], __ATOMIC_ACQUIRE))
    pipeline->arrived++;
  while (pipeline->moved < pipeline->chunks) {
    _Atomic size_t *bytes = &pipeline->moved_bytes[pipeline->moved % pipeline->slots];
    if (*bytes < length_of(pipeline, pipeline->moved))
      break;
    *bytes = 0;
    pipeline->moved++;
  }
}

// False if there was nothing to do.
static bool advance(struct pipeline *pipeline, struct crew_post *post) {
  take_stock(pipeline);
  bool is_upload = pipeline->direction == HOST_TO_DEVICE;
  size_t movable = pipeline->arrived + (is_upload ? pipeline->slots : 0);
  size_t sendable = pipeline->moved + (is_upload ? 0 : pipeline->slots);
  crew_offer(
      &pipeline->queue->device->pipelines.crew, post,
      divide_up(MIN(movable * pipeline->chunk_bytes, pipeline->size), pipeline->piece_bytes));
  if (pipeline->sent == MIN(sendable, pipeline->chunks))
    return crew_run_piece(post);
  send_chunk(pipeline);
  return true;
}

static void stall(const struct pipeline *pipeline) {
  struct device *device = pipeline->queue->device;
  queue_check(pipeline->queue,
              device->backend->poll(device->context, pipeline->streams[pipeline->arrived % 2]));
  nanosleep(&(struct timespec){0, STALL_SLEEP_NS}, NULL);
}

// Races between the threads of a device only blur this estimate.
static size_t helpers_for(struct pipelines *shared, size_t size) {
  size_t before = now_ns() - shared->last_copy_ns < CREW_LINGER_NS ? shared->burst_bytes : 0;
  shared->burst_bytes = before + size;
  return MAX(before, size) < BYTES_PER_BURST ? 0 : divide_up(size, BYTES_PER_THREAD) - 1;
}

void pipeline_copy(struct queue *queue, enum direction direction, char *device, size_t size,
                   struct host_side host) {
  struct pipeline pipeline = {queue, direction, device, size, .host = host};
  struct pipelines *shared = &queue->device->pipelines;
  struct crew_post *post =
      crew_open(&shared->crew, queue->index, move_piece, &pipeline, helpers_for(shared, size));
  pipeline.has_helpers = post->helpers != 0;
  build_ring(&pipeline);
  choose_streams(&pipeline);
  for (uint64_t idle_since = 0; MIN(pipeline.arrived, pipeline.moved) < pipeline.chunks;) {
    if (advance(&pipeline, post))
      idle_since = 0;
    else if (!idle_since)
      idle_since = now_ns();
    else if (now_ns() - idle_since > STALL_NS)
      stall(&pipeline);
  }
  crew_close(&shared->crew, post);
  shared->last_copy_ns = now_ns();
  queue->progress = needs_flags(&pipeline) ? QUEUE_IDLE : QUEUE_WORKING;
  return_buffers(&pipeline);
}
