// Receives from any source are posted and looked at in a ring. MPI matches a sender's messages with
// them in that order.
#include "packets.h"

#include <sched.h>

enum {
  TAG = 0,
  // MPI may buffer any number of messages for a peer that is slow to take them, unless some are
  // synchronous. Those cost a reply.
  SYNCHRONOUS_EVERY = 64,
};
_Static_assert(OUTGOING_PACKETS == 32, "one bit for each");

#define FOR_EACH_BIT(index, bits)                                                                  \
  for (uint32_t rest = (bits), index; rest && (index = __builtin_ctz(rest), true); rest &= rest - 1)

static char *outgoing(const struct packets *packets, uint32_t index) {
  return packets->memory + (size_t)index * PACKET_BYTES;
}

static char *incoming(const struct packets *packets, int index) {
  return outgoing(packets, OUTGOING_PACKETS + index);
}

static void expect(struct packets *packets, int index) {
  MPI_Irecv(incoming(packets, index), PACKET_BYTES, MPI_BYTE, MPI_ANY_SOURCE, TAG, packets->ranks,
            &packets->receives[index]);
}

void ferry_packets_start(struct packets *packets) {
  for (int i = 0; i < OUTGOING_PACKETS; i++)
    packets->sends[i] = MPI_REQUEST_NULL;
  for (int i = 0; i < INCOMING_PACKETS; i++)
    expect(packets, i);
}

void ferry_packets_stop(struct packets *packets) {
  MPI_Waitall(OUTGOING_PACKETS, packets->sends, MPI_STATUSES_IGNORE);
  for (int i = 0; i < INCOMING_PACKETS; i++)
    MPI_Cancel(&packets->receives[i]);
  MPI_Waitall(INCOMING_PACKETS, packets->receives, MPI_STATUSES_IGNORE);
}

static void send_packet(struct packets *packets, uint32_t index) {
  int peer = packets->peers[index];
  (++packets->sent[peer] % SYNCHRONOUS_EVERY ? MPI_Isend : MPI_Issend)(
      outgoing(packets, index), (int)packets->used[index], MPI_BYTE, peer, TAG, packets->ranks,
      &packets->sends[index]);
  packets->filling &= ~(1u << index);
  packets->flying |= 1u << index;
}

static bool receive_packet(struct packets *packets) {
  int index = packets->oldest, has_come, bytes;
  MPI_Status status;
  MPI_Test(&packets->receives[index], &has_come, &status);
  if (!has_come)
    return false;
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  packets->deliver(packets->context, incoming(packets, index), bytes);
  expect(packets, index);
  packets->oldest = (index + 1) % INCOMING_PACKETS;
  return true;
}

static void reclaim_packets(struct packets *packets) {
  int count = 0, indices[OUTGOING_PACKETS];
  if (packets->flying)
    MPI_Testsome(OUTGOING_PACKETS, packets->sends, &count, indices, MPI_STATUSES_IGNORE);
  for (int i = 0; i < count; i++)
    packets->flying &= ~(1u << indices[i]);
}

bool ferry_packets_progress(struct packets *packets) {
  bool had_work = packets->filling;
  FOR_EACH_BIT (index, packets->filling)
    send_packet(packets, index);
  had_work |= receive_packet(packets);
  reclaim_packets(packets);
  return had_work;
}

static uint32_t packet_with_room(struct packets *packets, int peer, size_t bytes) {
  FOR_EACH_BIT (index, packets->filling) {
    if (packets->peers[index] != peer)
      continue;
    if (bytes <= PACKET_BYTES - packets->used[index])
      return index;
    ferry_packets_progress(packets);
    break;
  }
  while (!~(packets->filling | packets->flying))
    if (!ferry_packets_progress(packets))
      sched_yield();
  uint32_t index = __builtin_ctz(~(packets->filling | packets->flying));
  packets->filling |= 1u << index;
  packets->peers[index] = peer;
  packets->used[index] = 0;
  return index;
}

void *ferry_packets_reserve(struct packets *packets, int peer, size_t bytes) {
  uint32_t index = packet_with_room(packets, peer, bytes);
  packets->used[index] += bytes;
  return outgoing(packets, index) + packets->used[index] - bytes;
}
