// The queue from device to host: a ring of requests in pinned host memory.
//
// A thread takes a ticket by an atomic add in device memory. The ticket's slot is the thread's once
// the host has taken the ticket one lap before, which it tells by a count in pinned memory. The
// thread then writes the slot's eight words, in any order and with no fence: each has its own valid
// bit, and the host takes the request when it sees all eight. The host goes in ticket order.
#include "proxy.h"

// See FERRY_PROXY_USER_SYMBOL.
volatile uint32_t __ferry_proxy_in_use;

INLINE bool has_room(uint32_t ticket) {
  __gpu_constant const struct ferry_proxy *proxy = &__ferry_device.proxy;
  if (ticket - gpu_load(&proxy->tickets->taken, SCOPE_DEVICE) < proxy->slots)
    return true;
  // The clock tells the simulator that this waits for the host, and is no deadlock.
  __ferry_proxy_in_use = __builtin_readsteadycounter();
  gpu_pause();
  gpu_flush_to_host();
  gpu_store(&proxy->tickets->taken, gpu_load(proxy->taken, SCOPE_SYSTEM), SCOPE_DEVICE);
  return false;
}

// Narrower stores could let a word arrive apart from its valid bit, and each costs a bus
// transaction.
INLINE void write_request(uint32_t ticket, const uint64_t *payloads) {
  typedef uint64_t pair __attribute__((vector_size(16)));
  uint32_t slots = __ferry_device.proxy.slots;
  volatile pair *slot = (volatile pair *)&__ferry_device.proxy.ring[ticket & (slots - 1)];
  for (int i = 0; i < FERRY_REQUEST_WORDS; i += 2)
    slot[i / 2] = (pair){payloads[i], payloads[i + 1]} << 1 | ferry_valid_bit(ticket, slots);
  gpu_flush_to_host();
}

static void post(struct message *message, bool is_last) {
  uint32_t ticket = gpu_fetch_add(&__ferry_device.proxy.tickets->next, 1, SCOPE_DEVICE);
  uint32_t id = message->has_id ? message->id : ticket;
  message->words[0] =
      (union ferry_request_header){
          .message = id, .bytes = message->size, .is_last = is_last, .service = message->service}
          .payload;

  // Lanes with room write inside the loop. After it, they would wait for lanes of their wave that
  // are themselves waiting for the host to see that write.
  uint64_t lanes = __gpu_lane_mask();
  for (bool is_pending = true; __gpu_ballot(lanes, is_pending);) {
    if (is_pending && has_room(ticket)) {
      write_request(ticket, message->words);
      is_pending = false;
    }
  }
  *message = (struct message){message->service, .has_id = true, .id = id};
}

__attribute__((noinline)) void __ferry_message_add(struct message *message, uint8_t byte) {
  if (message->size == FERRY_REQUEST_BYTES)
    post(message, false);
  uint32_t index = message->size++;
  message->words[1 + index / FERRY_WORD_BYTES] |= (uint64_t)byte << index % FERRY_WORD_BYTES * 8;
}

__attribute__((noinline)) void __ferry_message_send(struct message *message) {
  forbid_guarding();
  post(message, true);
}
