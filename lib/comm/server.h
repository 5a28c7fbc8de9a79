// A rank's side of a communicator, which the device's proxy thread works on.
#ifndef FERRY_COMM_SERVER_H
#define FERRY_COMM_SERVER_H

#include "packets.h"
#include "request.h"

#include <stdatomic.h>

struct window {
  _Atomic uint32_t number; // publishes the rest; NO_WINDOW if the place is free
  bool is_pinned;
  char *base;
  size_t bytes;
};

struct ferry_comm_state {
  int device, service, finalizer;
  struct pinned {
    uint64_t signals[FERRY_SIGNALS], counters[FERRY_COUNTERS];
    char packets[PACKET_MEMORY_BYTES];
  } *pinned;
  struct packets packets;
  struct window windows[FERRY_WINDOWS];
  uint32_t windows_made;

  // Records, for fences.
  uint64_t *sent; // to each peer
  _Atomic uint64_t landed;
};

void ferry_comm_serve(void *state, const uint64_t *payload);
void ferry_comm_deliver(void *state, const char *records, size_t bytes);
int ferry_comm_progress(void *state);

#endif
