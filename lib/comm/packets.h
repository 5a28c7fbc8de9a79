// Streams of records between ranks, in order and with bounded memory. Records for one peer that
// come in a burst share a message. One thread at a time calls these.
#ifndef FERRY_COMM_PACKETS_H
#define FERRY_COMM_PACKETS_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  // Larger ones spread the cost of a copy from or to the device over more bytes, but pin more.
  PACKET_BYTES = 256 << 10,
  // More keep bursts to more peers whole.
  OUTGOING_PACKETS = 32,
  INCOMING_PACKETS = 4,
  PACKET_MEMORY_BYTES = (OUTGOING_PACKETS + INCOMING_PACKETS) * PACKET_BYTES,
};

struct packets {
  MPI_Comm ranks;
  char *memory;
  void (*deliver)(void *context, const char *records, size_t bytes);
  void *context;

  // A bit for each outgoing packet. One that is neither is free.
  uint32_t filling, flying;
  int peers[OUTGOING_PACKETS];
  size_t used[OUTGOING_PACKETS];
  MPI_Request sends[OUTGOING_PACKETS];
  uint8_t *sent; // to each peer, which wraps

  MPI_Request receives[INCOMING_PACKETS];
  int oldest;
};

// The caller has set the first four members, and `sent` to zeros.
void ferry_packets_start(struct packets *packets);
// All that any rank has sent must have been delivered.
void ferry_packets_stop(struct packets *packets);

// Room for a record of at most PACKET_BYTES. Others may be delivered while it waits for that.
void *ferry_packets_reserve(struct packets *packets, int peer, size_t bytes);

// Sends what has been reserved, and delivers what has come. False if there was neither.
bool ferry_packets_progress(struct packets *packets);

#endif
