// The queue from device to host: a ring of requests in pinned host memory.
//
// A thread takes a ticket by an atomic add in device memory. The ticket's slot is the thread's once
// the host has served the ticket one lap before. The thread then writes the slot's eight words, in
// any order and with no fence: each has its own valid bit, and the host takes the request when it
// sees all eight. The host goes in ticket order, and counts in pinned memory.
//
// Reads of that count would crowd the requests off the bus, so threads go by a copy in device
// memory. Only the thread with the first ticket that the copy has no room for brings it up to date.
#include "proxy.h"

#include <ferry/proxy.h>

// For each lap that a thread is away from its slot. Fewer keep the copy's cache line so busy that
// updates are late, and more let the ring run dry.
enum { PAUSES_PER_LAP = 16, MOST_LAPS = 16 };

// See FERRY_PROXY_USER_SYMBOL.
volatile uint32_t __ferry_proxy_in_use;

// A loop that waits for the host calls this. The clock tells the simulator that it is no deadlock.
INLINE void expect_host(void) {
  (void)__builtin_readsteadycounter();
  gpu_flush_to_host();
}

INLINE uint32_t known_served(void) {
  return gpu_load(&__ferry_device.proxy.tickets->served, SCOPE_DEVICE);
}

// Returns a newer count.
INLINE uint32_t await_room(uint32_t ticket, uint32_t served) {
  __gpu_constant const struct ferry_proxy *proxy = &__ferry_device.proxy;
  if (ticket - served == proxy->slots) {
    __ferry_proxy_in_use = true;
    expect_host();
    served = gpu_load(proxy->served, SCOPE_SYSTEM);
    gpu_store(&proxy->tickets->served, served, SCOPE_DEVICE);
    return served;
  }
  uint32_t laps = min((ticket - served) >> __builtin_ctz(proxy->slots), MOST_LAPS);
  gpu_pause_for(1 + (laps - 1) * PAUSES_PER_LAP);
  return known_served();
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

INLINE uint32_t take_ticket(void) {
  return gpu_fetch_add(&__ferry_device.proxy.tickets->next, 1, SCOPE_DEVICE);
}

// Lanes with room write inside the loop. After it, they would wait for lanes of their wave that
// are themselves waiting for the host to see that write.
INLINE void post(uint32_t ticket, const uint64_t *payloads, uint32_t served) {
  uint64_t lanes = __gpu_lane_mask();
  for (bool is_pending = true; __gpu_ballot(lanes, is_pending);) {
    if (is_pending && ticket - served < __ferry_device.proxy.slots) {
      write_request(ticket, payloads);
      is_pending = false;
    } else if (is_pending) {
      served = await_room(ticket, served);
    }
  }
}

// --- Messages ---

static void post_part(struct message *message, bool is_last) {
  uint32_t ticket = take_ticket();
  uint32_t id = message->has_id ? message->id : ticket;
  message->words[0] =
      (union ferry_request_header){
          .message = id, .bytes = message->size, .is_last = is_last, .service = message->service}
          .payload;
  post(ticket, message->words, known_served());
  *message = (struct message){message->service, .has_id = true, .id = id};
}

__attribute__((noinline)) void __ferry_message_add(struct message *message, uint8_t byte) {
  if (message->size == FERRY_REQUEST_BYTES)
    post_part(message, false);
  uint32_t index = message->size++;
  message->words[1 + index / FERRY_WORD_BYTES] |= (uint64_t)byte << index % FERRY_WORD_BYTES * 8;
}

__attribute__((noinline)) void __ferry_message_send(struct message *message) {
  forbid_guarding();
  post_part(message, true);
}

// --- ferry/proxy.h ---

ENTRY void ferry_post(int service, const uint64_t payload[FERRY_PAYLOAD_WORDS]) {
  forbid_guarding();
  uint64_t words[FERRY_REQUEST_WORDS] = {
      (union ferry_request_header){.message = service, .service = FERRY_OPENED_SERVICE}.payload};
  for (int i = 0; i < FERRY_PAYLOAD_WORDS; i++) {
    words[1 + i] = payload[i];
    words[1 + FERRY_PAYLOAD_WORDS] |= payload[i] >> 63 << i;
  }
  // The host may answer by overwriting what the thread has read.
  gpu_fence(SCOPE_DEVICE);
  uint32_t ticket = take_ticket();
  post(ticket, words, known_served());
}

ENTRY void ferry_release_to_host(void) { gpu_fence(SCOPE_SYSTEM); }

ENTRY void ferry_await_served(void) {
  forbid_guarding();
  __ferry_proxy_in_use = true;
  __gpu_constant const struct ferry_proxy *proxy = &__ferry_device.proxy;
  uint32_t next = gpu_load(&proxy->tickets->next, SCOPE_DEVICE);
  while ((int32_t)(__scoped_atomic_load_n(proxy->served, __ATOMIC_ACQUIRE, SCOPE_SYSTEM) - next) <
         0)
    expect_host();
  gpu_end_wait();
}

ENTRY uint64_t ferry_await_word(const uint64_t *word, uint64_t least) {
  forbid_guarding();
  uint64_t value;
  while ((value = __scoped_atomic_load_n(word, __ATOMIC_ACQUIRE, SCOPE_SYSTEM)) < least)
    expect_host();
  gpu_end_wait();
  // The checker does not see the host. This tells it that the thread comes after earlier posts.
  __ferry_proxy_in_use = true;
  gpu_load((volatile uint32_t *)&__ferry_device.proxy.tickets->next, SCOPE_DEVICE);
  return value;
}
