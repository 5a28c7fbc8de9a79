// Messages to the host.
#ifndef FERRY_MESSAGES_H
#define FERRY_MESSAGES_H

#include "state.h"

// Start one as {.service = ...}. It leaves in parts as it grows, and the host acts once it is
// whole.
struct message {
  enum ferry_service service;
  bool has_id;
  uint32_t id;
  uint32_t size;
  uint64_t words[FERRY_REQUEST_WORDS]; // the first is kept for the header
};

void __ferry_message_add(struct message *message, uint8_t byte);
void __ferry_message_send(struct message *message);

// printf, to one of the host's streams.
int __ferry_print(enum ferry_service service, const char *format, ...);

#endif
