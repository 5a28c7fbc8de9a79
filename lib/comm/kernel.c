// The calls that kernels make. They check, post and wait.
#include "request.h"

#include <stdbool.h>

#pragma omp begin declare target

#define INLINE __attribute__((always_inline))

static inline bool is_within(const struct ferry_comm *comm, const struct ferry_window *window,
                             size_t offset, size_t bytes) {
  return window->service == comm->service && offset <= window->bytes &&
         bytes <= window->bytes - offset;
}

// All is read before the fence, which empties the cache.
static inline INLINE enum ferry_status post(const struct ferry_comm *comm, union request request,
                                            int signal, int counter, bool reads_window) {
  if (request.peer < 0 || request.peer >= comm->size || signal < FERRY_NONE ||
      signal >= FERRY_SIGNALS || counter < FERRY_NONE || counter >= FERRY_COUNTERS)
    return FERRY_BAD_ARGUMENT;
  request.signal = (int16_t)signal;
  request.counter = (int16_t)counter;
  int service = comm->service;
  if (reads_window)
    ferry_release_to_host();
  ferry_post(service, request.payload);
  return FERRY_SUCCESS;
}

INLINE enum ferry_status ferry_put(const struct ferry_comm *comm, int peer,
                                   const struct ferry_window *to, size_t to_offset,
                                   const struct ferry_window *from, size_t from_offset,
                                   size_t bytes, int signal, int counter) {
  if (!comm || !to || !from)
    return FERRY_NULL_POINTER;
  if (!is_within(comm, to, to_offset, bytes) || !is_within(comm, from, from_offset, bytes))
    return FERRY_BAD_ARGUMENT;
  return post(comm,
              (union request){.to = to->number,
                              .to_offset = to_offset,
                              .from = from->number,
                              .source = from_offset,
                              .bytes = bytes,
                              .add = 1,
                              .peer = peer},
              signal, counter, true);
}

INLINE enum ferry_status ferry_put_inline(const struct ferry_comm *comm, int peer,
                                          const struct ferry_window *to, size_t to_offset,
                                          const void *value, size_t bytes, int signal) {
  if (!comm || !to || !value)
    return FERRY_NULL_POINTER;
  uint64_t data = 0;
  if (bytes > sizeof data || !is_within(comm, to, to_offset, bytes))
    return FERRY_BAD_ARGUMENT;
  __builtin_memcpy(&data, value, bytes);
  return post(comm,
              (union request){.to = to->number,
                              .to_offset = to_offset,
                              .source = data,
                              .bytes = bytes,
                              .add = 1,
                              .peer = peer},
              signal, FERRY_NONE, false);
}

INLINE enum ferry_status ferry_signal(const struct ferry_comm *comm, int peer, int signal,
                                      uint64_t add) {
  if (!comm)
    return FERRY_NULL_POINTER;
  if (signal == FERRY_NONE)
    return FERRY_BAD_ARGUMENT;
  return post(comm, (union request){.add = add, .peer = peer}, signal, FERRY_NONE, false);
}

static inline INLINE enum ferry_status await(const uint64_t *words, int count, int index,
                                             uint64_t least, uint64_t *value) {
  if (!words || index < 0 || index >= count)
    return FERRY_BAD_ARGUMENT;
  uint64_t reached = ferry_await_word(&words[index], least);
  if (value)
    *value = reached;
  return FERRY_SUCCESS;
}

INLINE enum ferry_status ferry_wait_signal(const struct ferry_comm *comm, int signal,
                                           uint64_t least, uint64_t *value) {
  return comm ? await(comm->signals, FERRY_SIGNALS, signal, least, value) : FERRY_NULL_POINTER;
}

INLINE enum ferry_status ferry_wait_counter(const struct ferry_comm *comm, int counter,
                                            uint64_t least, uint64_t *value) {
  return comm ? await(comm->counters, FERRY_COUNTERS, counter, least, value) : FERRY_NULL_POINTER;
}

// The host has copied a put's source by the time that it has served it.
INLINE enum ferry_status ferry_flush(const struct ferry_comm *comm) {
  if (!comm)
    return FERRY_NULL_POINTER;
  ferry_await_served();
  return FERRY_SUCCESS;
}

#pragma omp end declare target
