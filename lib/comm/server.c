// A request travels as records: itself, and after it its data if that is from a window. A put that
// takes several has its signal in the last.
#include "server.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RECORD_DATA = PACKET_BYTES - sizeof(union request) };

static size_t record_bytes(const union request *record) {
  size_t data = record->from == NO_WINDOW ? 0 : record->bytes;
  return sizeof *record + (data + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static const struct window *window_of(const struct ferry_comm_state *state, uint32_t number) {
  const struct window *window = &state->windows[number % FERRY_WINDOWS];
  if (window->number == number)
    return window;
  fputs("ferry: error: a kernel has used a window that was freed\n", stderr);
  MPI_Abort(state->packets.ranks, EXIT_FAILURE);
  abort();
}

static void read_window(const struct ferry_comm_state *state, const union request *record,
                        void *data) {
  const struct window *window = window_of(state, record->from);
  if (window->is_pinned)
    memcpy(data, window->base + record->source, record->bytes);
  else
    omp_target_memcpy(data, window->base, record->bytes, 0, record->source,
                      omp_get_initial_device(), state->device);
}

static void write_window(const struct ferry_comm_state *state, const union request *record,
                         const void *data) {
  const struct window *window = window_of(state, record->to);
  if (window->is_pinned)
    memcpy(window->base + record->to_offset, data, record->bytes);
  else
    omp_target_memcpy(window->base, data, record->bytes, record->to_offset, 0, state->device,
                      omp_get_initial_device());
}

// Only this thread writes these words.
static void raise_word(uint64_t *word, uint64_t add) {
  __atomic_store_n(word, *word + add, __ATOMIC_RELEASE);
}

void ferry_comm_serve(void *context, const uint64_t *payload) {
  struct ferry_comm_state *state = context;
  union request request;
  memcpy(request.payload, payload, sizeof request);
  do {
    union request part = request;
    if (request.bytes > MOST_RECORD_DATA) {
      part.bytes = MOST_RECORD_DATA;
      part.signal = FERRY_NONE;
    }
    union request *record = ferry_packets_reserve(&state->packets, part.peer, record_bytes(&part));
    *record = part;
    if (part.from != NO_WINDOW)
      read_window(state, record, record + 1);
    state->sent[part.peer]++;
    request.bytes -= part.bytes;
    request.source += part.bytes;
    request.to_offset += part.bytes;
  } while (request.bytes);
  if (request.counter != FERRY_NONE)
    raise_word(&state->pinned->counters[request.counter], 1);
}

void ferry_comm_deliver(void *context, const char *records, size_t bytes) {
  struct ferry_comm_state *state = context;
  uint64_t count = 0;
  for (const char *next = records; next < records + bytes; count++) {
    const union request *record = (const union request *)next;
    if (record->bytes)
      write_window(state, record,
                   record->from == NO_WINDOW ? (const void *)&record->source : record + 1);
    if (record->signal != FERRY_NONE)
      raise_word(&state->pinned->signals[record->signal], record->add);
    next += record_bytes(record);
  }
  state->landed += count;
}

int ferry_comm_progress(void *context) {
  return ferry_packets_progress(&((struct ferry_comm_state *)context)->packets);
}
