// What a kernel asks of its host, and that host of the peer's.
#ifndef FERRY_COMM_REQUEST_H
#define FERRY_COMM_REQUEST_H

#include <ferry/comm.h>
#include <ferry/proxy.h>

// A window's number is its place in the table, plus a multiple of the table's size that tells it
// from earlier ones there.
enum { NO_WINDOW = 0 };

union request {
  uint64_t payload[FERRY_PAYLOAD_WORDS];
  struct {
    uint64_t to_offset;
    uint64_t source; // an offset, or without a window `from` the data itself
    uint64_t bytes;
    uint64_t add; // to the signal
    uint32_t to, from;
    int32_t peer;
    int16_t signal, counter;
  };
};
_Static_assert(sizeof(union request) == FERRY_PAYLOAD_WORDS * sizeof(uint64_t), "it fits");

#endif
