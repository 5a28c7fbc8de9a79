#include "stream.h"

// How often a wait looks for a fault, which wakes nobody. The runtime sleeps only for whole
// milliseconds, after it has spun for 200 us, so each look costs a millisecond of spinning.
enum { LOOKS_PER_SECOND = 10 };

static struct operation *operation_at(backend_stream *stream, uint64_t number) {
  return &stream->operations[number % STREAM_SLOTS];
}

struct status stream_create(backend_context *gpu, backend_stream **stream) {
  *stream = NEW(backend_stream);
  pthread_mutex_init(&(*stream)->retiring, NULL);
  return OK;
}

void stream_destroy(backend_context *gpu, backend_stream *stream) {
  if (stream->lent.ring)
    hsa.queue_destroy(stream->lent.ring);
  for (size_t i = 0; i < STREAM_SLOTS && stream->operations[i].done; i++)
    hsa.signal_destroy(stream->operations[i].done);
  if (stream->kernel_arguments)
    hsa.amd_memory_pool_free(stream->kernel_arguments);
  free(stream);
}

// A copy that fails makes its signal negative.
void stream_advance(backend_context *gpu, backend_stream *stream) {
  if (stream->retired == stream->added || pthread_mutex_trylock(&stream->retiring) != 0)
    return;
  while (stream->retired < stream->added) {
    struct operation *operation = operation_at(stream, stream->retired);
    int64_t value = hsa.signal_load_scacquire(operation->done);
    if (value < 0)
      stream->has_failed = true;
    if (value != 0)
      break;
    if (operation->flag)
      __atomic_store_n(operation->flag, operation->value, __ATOMIC_RELEASE);
    operation->flag = NULL;
    gpu->unfinished--;
    stream->retired++;
  }
  pthread_mutex_unlock(&stream->retiring);
}

struct status stream_poll(backend_context *gpu, backend_stream *stream) {
  stream_advance(gpu, stream);
  TRY(gpu_health(gpu));
  if (stream->has_failed)
    return fail(STATUS_FAILED, "the GPU's copy engine reports an error");
  return stream->retired == stream->added ? OK : (struct status){STATUS_BUSY, ""};
}

static struct status wait_for_all_but(backend_context *gpu, backend_stream *stream, uint64_t rest) {
  for (uint64_t oldest; stream->added - (oldest = stream->retired) > rest;) {
    hsa.signal_wait_scacquire(operation_at(stream, oldest)->done, HSA_SIGNAL_CONDITION_LT, 1,
                              gpu->wait_clock_hz / LOOKS_PER_SECOND, HSA_WAIT_STATE_BLOCKED);
    struct status status = stream_poll(gpu, stream);
    if (status.code != STATUS_BUSY)
      return status;
  }
  return gpu_health(gpu);
}

struct status stream_drain(backend_context *gpu, backend_stream *stream) {
  return wait_for_all_but(gpu, stream, 0);
}

struct status stream_begin(backend_context *gpu, backend_stream *stream, bool is_packet,
                           struct turn *turn) {
  TRY(wait_for_all_but(gpu, stream, STREAM_SLOTS - 2));
  struct operation *operation = operation_at(stream, stream->added);
  if (operation->done)
    hsa.signal_silent_store_relaxed(operation->done, 1);
  else
    TRY(HSA(signal_create, 1, 0, NULL, &operation->done));
  operation->is_packet = is_packet;
  const struct operation *last = operation_at(stream, stream->added - 1);
  bool must_wait = stream->retired < stream->added;
  *turn = (struct turn){stream->added % STREAM_SLOTS, operation->done, must_wait ? last->done : 0,
                        must_wait && last->is_packet};
  gpu->unfinished++;
  return OK;
}

struct status stream_end(backend_context *gpu, backend_stream *stream, struct status started) {
  if (started.code == STATUS_OK)
    stream->added++;
  else
    gpu->unfinished--;
  return started;
}

struct status stream_signal(backend_context *gpu, backend_stream *stream, uint32_t *flag,
                            uint32_t value) {
  struct operation *last = operation_at(stream, stream->added - 1);
  pthread_mutex_lock(&stream->retiring);
  bool is_left_to_last = stream->retired < stream->added && !last->flag;
  if (is_left_to_last) {
    last->flag = flag;
    last->value = value;
  }
  pthread_mutex_unlock(&stream->retiring);
  if (is_left_to_last)
    return OK;
  TRY(stream_drain(gpu, stream));
  __atomic_store_n(flag, value, __ATOMIC_RELEASE);
  return OK;
}
